"""What runs know about the health of goldens."""

from collections.abc import Collection
from itertools import pairwise
from typing import Any

from django.db.models import Count, F, Q

from common.jobs.models import Status
from common.streaming import raw_rows
from datasets.models import Dataset
from evalruns.models import NOT_MEASURING, Result, State
from goldens.health.kinds import Kind

RUNS_READ = 10
LEAST_FAILURES = 3
LEAST_FLIPS = 2  # one is a fix or a regression

Setup = tuple[str | None, str | None]  # the ids of a run's suite and target


def suspects_from_runs(
    dataset: Dataset, golden_ids: Collection[str] | None, **signal: Any
) -> dict[str, tuple[Kind, list[bool]]]:
    """Only results on a golden's present text count: an edit may have been the cure."""
    runs = dataset.runs.filter(status=Status.SUCCEEDED)
    latest = list(runs.exclude(origin__in=NOT_MEASURING).order_by("-id")[:RUNS_READ])
    if len(latest) < min(LEAST_FAILURES, LEAST_FLIPS + 1):
        return {}
    decided = Result.objects.filter(
        state__in=[State.PASSED, State.FAILED], revision=F("golden__revision")
    )
    if golden_ids is None:  # One that never failed is no suspect, and most never do.
        failed = Result.objects.filter(run__in=latest, state=State.FAILED).values_list("golden")
        golden_ids = {golden_id for (golden_id,) in raw_rows(failed)}
    else:
        decided = decided.filter(golden__in=golden_ids)
    histories: dict[str, list[tuple[Setup, bool]]] = {golden_id: [] for golden_id in golden_ids}
    for run in reversed(latest):
        setup = run.suite_id, run.plan.target.id if run.plan.target else None
        outcomes = (setup, False), (setup, True)  # shared, to keep a large dataset small
        counts = decided.filter(run=run).values_list("golden")
        passing = Count("pk", filter=Q(state=State.PASSED))
        for golden_id, passed, total in raw_rows(counts.annotate(passed=passing, of=Count("pk"))):
            if golden_id in histories:
                histories[golden_id].append(outcomes[passed * 2 > total])
    return {
        golden_id: (kind, [passed for _setup, passed in history])
        for golden_id, history in histories.items()
        if (kind := _suspicion(history))
    }


def _suspicion(history: list[tuple[Setup, bool]]) -> Kind | None:
    if not any(passed for _setup, passed in history):
        return Kind.ALWAYS_FAILS if len(history) >= LEAST_FAILURES else None
    # Two suites, or two releases of the app, may well disagree, so flips are counted within each.
    for setup in {setup for setup, _passed in history}:
        passes = [passed for each, passed in history if each == setup]
        if sum(one != other for one, other in pairwise(passes)) >= LEAST_FLIPS:
            return Kind.FLAKY
    return None
