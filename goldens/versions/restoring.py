"""Making a dataset as it was in a version. Nothing is lost, and finalized goldens stay locked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from common import json
from common.chunks import chunks
from common.errors import Conflict
from common.portions import portions_of
from datasets.access import require_edit
from datasets.locks import locked, require_no_locking_run
from datasets.models import Dataset
from datasets.workspaces.actor import Actor
from goldens.batches import PROGRESS_EVERY, Batch
from goldens.bulk.deleting import goldens_delete, goldens_restore
from goldens.bulk.selection import READ_AT_ONCE
from goldens.columns import columns_bring_back
from goldens.finalizing import goldens_unfinalize, turn
from goldens.models import Golden, GoldenQuerySet, Version
from goldens.versions.differences import KINDS
from goldens.versions.pairs import Difference, Row, differences_between, revision_texts
from goldens.versions.services import version_freeze


def version_restore(
    *,
    actor: Actor,
    dataset: Dataset,
    version: Version,
    unfinalize: bool = False,
    dry_run: bool = False,
) -> dict[str, Any]:
    """Finalized goldens are passed over unless `unfinalize`. The present is frozen first."""
    require_edit(actor, dataset)
    require_no_locking_run(dataset)
    seen_changes = dataset.changes
    with Batch(actor, dataset) as batch:
        total = max(dataset.total_cases, version.total_cases)
        if total >= PROGRESS_EVERY and not dry_run:
            batch.report(0, total)  # comparing takes a while too
        differences = list(differences_between(dataset, None, version))
        steps = [each for each in differences if unfinalize or not _is_locked(each)]
        counts = Counter(step.kind for step in steps)
        outcome: dict[str, Any] = {kind: counts[kind] for kind in KINDS}
        outcome |= {"locked": len(differences) - len(steps), "backup": None}
        if dry_run:
            return outcome

        _stage(batch, [step.after for step in steps if step.after and step.in_content])
        with locked(dataset):
            require_edit(actor, dataset)
            if dataset.changes != seen_changes:
                raise Conflict(_("Somebody changed the goldens meanwhile. Please try again."))
            if steps:
                note = _("Frozen automatically before “%(name)s” was restored.")
                backup = version_freeze(actor=actor, dataset=dataset, note=note % vars(version))
                outcome["backup"] = backup.name
            columns_bring_back(dataset, version.columns)
            _apply(actor, dataset, batch, steps)
    return outcome


def _is_locked(step: Difference) -> bool:
    """Whether the step cannot be taken without unfinalizing its golden."""
    if not (step.before and step.before.finalized):
        return False
    return step.in_content or not (step.after and step.after.finalized)


def _stage(batch: Batch, wanted: Sequence[Row]) -> None:
    for key, parent, number, text in batch.through(_differing(wanted), len(wanted)):
        batch.change(key, json.decode(text), parent_id=parent, parent_number=number)


def _differing(wanted: Sequence[Row]) -> Iterator[tuple[str, int, int, str]]:
    """Each golden that is at another revision: its id, that one's id and number, the text."""
    for some in portions_of(wanted, READ_AT_ONCE, _with_texts):
        by_id = {row.golden_id: (row.revision_id, text) for row, text in some}
        current = Golden.objects.filter(pk__in=by_id)
        for key, parent, number in current.values_list("id", "revision", "revision__number"):
            revision_id, text = by_id[key]
            if parent != revision_id:
                yield key, parent, number, text


def _with_texts(rows: list[Row]) -> list[tuple[Row, str]]:
    texts = revision_texts(rows)
    return [(row, texts[row.revision_id]) for row in rows]


def _apply(actor: Actor, dataset: Dataset, batch: Batch, steps: Sequence[Difference]) -> None:
    for act, chosen in (
        (goldens_unfinalize, filter(_is_locked, steps)),
        (goldens_delete, (step for step in steps if not step.after)),
        (goldens_restore, (step for step in steps if not step.before)),
    ):
        for goldens in _goldens(chosen):
            act(actor=actor, dataset=dataset, goldens=goldens)
    batch.publish()

    alike = defaultdict(list)
    for step in steps:
        if step.after:
            alike[step.after.tags, step.after.must_pass].append(step)
    for (tags, must_pass), theirs in alike.items():
        for goldens in _goldens(theirs):
            goldens.update(tags=tags, must_pass=must_pass)
    # This content was finalized before, so a review since then does not hold it back.
    for goldens in _goldens(step for step in steps if step.after and step.after.finalized):
        turn(actor, dataset, goldens, finalized=True)


def _goldens(steps: Iterable[Difference]) -> Iterator[GoldenQuerySet]:
    for ids in chunks([step.row.golden_id for step in steps]):
        yield Golden.objects.filter(pk__in=ids)
