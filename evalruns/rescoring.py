"""Scoring a run's stored answers again, as a new run that does not call the app."""

from collections.abc import Iterator
from copy import copy

from django.db.models import BigIntegerField, F, OuterRef, Subquery
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from common import json
from common.chunks import chunks
from common.errors import Conflict
from common.planner import note_growth
from common.sql import insert_from
from common.streaming import raw_rows
from datasets.locks import locked
from datasets.workspaces.actor import Actor
from evalruns.access import require_start
from evalruns.models import Detail, Origin, Result, Run, State
from evalruns.parts import differ, paths_of
from evalruns.services import dataset_of, require_ended, results_add, run_current, run_enqueue
from evalruns.suites.models import Suite
from evalruns.suites.plans import plan_for_rescoring
from goldens.models import Golden


def require_rescore(actor: Actor, run: Run) -> None:
    require_start(actor, dataset_of(run))
    require_ended(run)
    if not run.completed:
        raise Conflict(_("The run %(run)s has no answers to score.") % {"run": run.pk})


def run_rescore(
    *, actor: Actor, run: Run, suite: Suite, label: str = "", token_cap: int | None = None
) -> Run:
    """A golden that was corrected since counts as it is now, if the app would get the same."""
    require_rescore(actor, run)
    dataset = copy(dataset_of(run))
    columns = run.columns if run.version_name else dataset.columns
    dataset.columns = columns
    plan = plan_for_rescoring(actor=actor, suite=suite, dataset=dataset, earlier=run.plan)
    corrections = [] if run.version_name else list(_corrections(run))
    with locked(dataset):
        require_ended(run_current(run))  # it may have been retried meanwhile
        finished = run.results.exclude(state=State.PENDING)
        again = Run(
            dataset=dataset,
            suite=suite,
            created_by=actor.user,
            origin=Origin.RESCORE,
            source=run,
            label=label or run.label,
            recorded_plan=plan.to_json(),
            choices=run.choices,
            columns=columns,
            version_name=run.version_name,
            token_cap=token_cap,
            total=finished.count(),
        )
        run_enqueue(again, dataset)
        results_add(again, finished, golden_id=F("golden_id"), repetition=F("repetition"))
        note_growth(Result, again.total)
        twin = again.results.filter(order=OuterRef("order"), repetition=OuterRef("repetition"))
        insert_from(
            finished,
            Detail,
            result_id=Cast(Subquery(twin.values("pk")), BigIntegerField()),
            outcome=F("detail__outcome"),
            content=F("detail__content"),
            folded=F("detail__folded"),
        )
        present = Golden.objects.filter(pk=OuterRef("golden")).values("revision")
        for some in chunks(corrections):
            revisions = dict(some)
            still = again.results.filter(
                golden__in=revisions, golden__revision__in=revisions.values()
            )
            still.update(revision=Subquery(present))
    return again


def _corrections(run: Run) -> Iterator[tuple[str, int]]:
    """The goldens, with their present revisions, whose edits left alone what the app was sent."""
    edited = run.results.filter(repetition=1, golden__revision__gt=F("revision"))
    if not run.choices.get("include_drafts"):
        edited = edited.filter(golden__finalized=True)
    sent = paths_of(run, run.plan.sent)
    rows = edited.values_list(
        "golden", "golden__revision", "revision__content", "golden__revision__content"
    )
    for golden_id, revision_id, old, new in raw_rows(rows):
        if not differ(json.decode(old), json.decode(new), sent):
            yield golden_id, revision_id
