"""A dataset's own rules for its goldens.

A golden that broke a rule before it was chosen can still be edited: only a new breach is refused.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from common import json
from common.chunks import chunks
from common.errors import Invalid
from common.prepared import Prepared
from common.sql import insert_rows
from common.streaming import raw_rows
from datasets.access import require_edit
from datasets.locks import locked
from datasets.models import Dataset
from datasets.workspaces.actor import Actor
from goldens.fields import EXPECTED, PROMPT
from goldens.health.models import Fingerprint
from goldens.health.texts import answer_key, has_answer, question_key
from goldens.models import Golden, GoldenQuerySet
from goldens.stored import Stored

WRITE_AT_ONCE = 1000
MOST_DETAILS = 100
TWIN = Prepared(
    lambda dataset, digest: Fingerprint.objects.filter(
        dataset=dataset, digest=digest, golden__order__isnull=False
    ).values_list("golden__order")[:1]
)


class Breach(NamedTuple):
    field: str
    message: str


class Gate:
    """Judges the goldens of one write, each against the dataset and against those before it."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        # Rows by fingerprint: those that bring a new one, and those that keep theirs.
        self._rows: dict[str, int | None] = {}
        self._kept: dict[str, int | None] = {}

    def breach(self, after: Stored, before: Stored | None, row: int | None = None) -> Breach | None:
        dataset = self.dataset
        had_answer = before is None or has_answer(before)
        if dataset.requires_answer and had_answer and not has_answer(after):
            field = EXPECTED[dataset.kind]
            message = _("A rule of this dataset requires “%(field)s”.") % {"field": field.label}
            return Breach(field.name, message)
        if dataset.refuses_duplicates:
            digest = _fingerprint(after)
            is_new = before is None or digest != _fingerprint(before)
            if why := self._repetition(digest, is_new):
                return Breach(PROMPT[dataset.kind].name, why)
            (self._rows if is_new else self._kept).setdefault(digest, row)
        return None

    def _repetition(self, digest: str, is_new: bool) -> str:
        if row := self._rows.get(digest) or (is_new and self._kept.get(digest)):
            message = _("A rule of this dataset refuses duplicates, and this repeats row %(row)s.")
            return message % {"row": row}
        for (order,) in TWIN.rows(self.dataset.pk, digest) if is_new else ():
            message = _("A rule of this dataset refuses duplicates, and this repeats #%(number)s.")
            return message % {"number": order + 1}
        return ""


def rules_require(dataset: Dataset, after: Stored, before: Stored) -> None:
    """For a change that is only proposed so far."""
    if breach := Gate(dataset).breach(after, before):
        raise Invalid(breach.message, field=breach.field)


def rules_enforce(dataset: Dataset, arrived: GoldenQuerySet, *, are_edits: bool = True) -> None:
    """Call this in the transaction that wrote the goldens or brought them back, to refuse it.

    A new golden's row is its place among the new ones, and any other's is its number.
    """
    if not dataset.has_rules:
        return
    Fingerprint.objects.filter(golden__in=arrived).delete()
    gate, details, count = Gate(dataset), [], 0
    rows = arrived.order_by("order").values_list(
        "order", "revision__position", "revision__content", "revision__parent__content"
    )
    for order, position, content, parent in raw_rows(rows):
        count += 1
        before = json.decode(parent) if parent and are_edits else None
        row = 1 + ((position if are_edits and not parent else order) or 0)
        if breach := gate.breach(json.decode(content), before, row):
            details.append({"row": row, **breach._asdict()})
            if len(details) == MOST_DETAILS:
                break
    if details:
        first = details[0]
        if count == 1:
            raise Invalid(first["message"], field=first["field"])
        message = _("Golden %(row)s: %(cause)s") % {"row": first["row"], "cause": first["message"]}
        raise Invalid(message, details=details)
    _fingerprints_add(dataset, arrived)


def rules_set(*, actor: Actor, dataset: Dataset, **rules: bool) -> None:
    with locked(dataset):
        require_edit(actor, dataset)
        was_refusing = dataset.refuses_duplicates
        for name, is_on in rules.items():
            setattr(dataset, name, is_on)
        dataset.save(update_fields=rules)
        if dataset.refuses_duplicates != was_refusing:
            fingerprints_rebuild(dataset)


def fingerprints_rebuild(dataset: Dataset) -> None:
    Fingerprint.objects.filter(dataset=dataset).delete()
    _fingerprints_add(dataset, dataset.goldens.live())


def _fingerprints_add(dataset: Dataset, goldens: QuerySet[Golden]) -> None:
    if not dataset.refuses_duplicates:
        return
    contents = raw_rows(goldens.values_list("pk", "revision__content"))
    rows: Iterator[Any] = ((key, dataset.pk, _fingerprint(json.decode(c))) for key, c in contents)
    for some in chunks(rows, WRITE_AT_ONCE):
        insert_rows(Fingerprint, ("golden_id", "dataset_id", "digest"), some)


def _fingerprint(stored: Stored) -> str:
    return (question_key(stored) + answer_key(stored)).hex()
