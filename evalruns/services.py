from typing import Any

import msgspec
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from common.errors import Conflict, Denied, Invalid
from common.jobs.services import job_cancel, job_enqueue
from common.lookups import one
from common.planner import note_growth
from common.sql import insert_from
from datasets.locks import locked
from datasets.models import Dataset, Hold
from datasets.workspaces.actions import Action
from datasets.workspaces.actor import Actor
from datasets.workspaces.audit import audit_record
from evalruns.access import require_control, require_start
from evalruns.choices import TRIAL_GOLDENS, Choices, Selection
from evalruns.models import Origin, Result, Run, State
from evalruns.suites.models import Suite
from evalruns.tally import tally_of
from evalruns.targets.access import require_use
from evalruns.targets.models import Target

AS_IT_WAS = ("revision_id", "order", "must_pass", "tags")


def run_start(
    *,
    actor: Actor,
    dataset: Dataset,
    suite: Suite,
    choices: Choices,
    origin: Origin = Origin.MANUAL,
) -> Run:
    """A trial takes a few of the chosen goldens, once each, and locks nothing."""
    require_start(actor, dataset)
    with locked(dataset):
        selection = Selection(actor, dataset, suite, choices)
        plan, version, goldens = selection.plan, selection.version, selection.count()
        run = Run(
            dataset=dataset,
            suite=suite,
            created_by=actor.user,
            origin=origin,
            label=choices.label,
            choices=choices.to_json(),
            columns=selection.listing.columns,
            version_name=version.name if version else "",
            locks_goldens=version is None if choices.lock is None else choices.lock,
            token_cap=choices.token_cap,
        )
        if origin == Origin.TRIAL:
            run.full_total, run.locks_goldens = goldens * plan.repetitions, False
            plan = msgspec.structs.replace(plan, repetitions=1)
            goldens = min(goldens, TRIAL_GOLDENS)
        run.recorded_plan, run.total = plan.to_json(), goldens * plan.repetitions
        run_enqueue(run, dataset)

        rows = selection.rows
        if choices.sample or origin == Origin.TRIAL:
            rows = rows.model.objects.filter(pk__in=rows.order_by("?").values("pk")[:goldens])
        results_add(run, rows, golden_id=F("golden_id" if version else "id"), repetition=1)
        for repetition in range(2, plan.repetitions + 1):
            first = run.results.filter(repetition=1)
            results_add(run, first, golden_id=F("golden_id"), repetition=repetition)
        note_growth(Result, run.total)
    return run


def run_enqueue(run: Run, dataset: Dataset) -> None:
    """Call this under the dataset's lock."""
    job_enqueue(run)
    Hold.objects.create(run_id=run.pk, dataset=dataset, locks_goldens=run.locks_goldens)


def results_add(run: Run, rows: QuerySet[Any], **columns: Any) -> None:
    """A pending result for each of `rows`: goldens, a version's entries or other results."""
    copied = {name: F(name) for name in AS_IT_WAS}
    insert_from(rows, Result, run_id=run.pk, state=State.PENDING, scores="[]", **copied, **columns)


def run_cancel(*, actor: Actor, run: Run) -> None:
    require_control(actor, run)
    job_cancel(run)


def run_retry(*, actor: Actor, run: Run, **changes: int | None) -> Run:
    """Go on with the errored and unfinished results, by the same plan but with today's secrets.

    `changes` may hold a new `token_cap`.
    """
    dataset = dataset_of(run)
    with locked(dataset):
        run = run_current(run)
        require_retry(actor, run)
        run.token_cap = changes.get("token_cap", run.token_cap)
        if run.token_cap and tally_of(run).tokens >= run.token_cap:
            message = _("The run has reached its token cap. Raise the cap to go on.")
            raise Invalid(message, field="token_cap")
        run.results.filter(state=State.ERRORED).update(state=State.PENDING, scores="[]")
        run.errored = 0
        run_enqueue(run, dataset)
    return run


def require_retry(actor: Actor, run: Run) -> None:
    require_start(actor, dataset_of(run))
    require_control(actor, run)
    require_ended(run)
    if run.is_upload:
        raise Conflict(_("An uploaded run cannot be retried here. Run it again with the SDK."))
    if not (run.errored or run.pending):
        raise Conflict(_("The run %(run)s has no errored or unfinished results.") % {"run": run.pk})
    callers = () if run.origin == Origin.RESCORE else (run.plan.target, run.plan.simulated_user)
    for spec in filter(None, (run.plan.judge, *callers)):
        target = Target.objects.visible_to(actor).filter(pk=spec.id).first()
        if target is None:
            message = _("The target “%(name)s” was deleted, or you may not use it.")
            raise Denied(message % {"name": spec.name})
        require_use(actor, target)


def run_relabel(*, actor: Actor, run: Run, label: str) -> None:
    require_control(actor, run)
    run.label = label
    Run.objects.filter(pk=run.pk).update(label=label)


@transaction.atomic
def run_delete(*, actor: Actor, run: Run) -> None:
    require_control(actor, run)
    run = run_current(run)
    require_ended(run)
    subject = run.dataset or run
    audit_record(actor=actor, action=Action.DELETED, subject=subject, kind="run", name=str(run))
    run.delete()


def require_ended(run: Run) -> None:
    if run.is_active:
        raise Conflict(
            _("The run %(run)s has not ended. Wait for it, or cancel it.") % {"run": run.pk}
        )


def dataset_of(run: Run) -> Dataset:
    if run.dataset is None:
        raise Conflict(_("This run has no dataset."))
    return run.dataset


def run_current(run: Run) -> Run:
    """The run as it is now, and stays until the transaction ends."""
    return one(Run.objects.select_for_update(), run.pk)
