"""Performing a run: reading its pending results in chunks, and saving outcomes in batches."""

import time
from functools import cache
from typing import Any

from django.db.models import QuerySet

from common import json
from common.jobs.registry import performs
from common.jobs.services import LeaseLost, job_finish, job_held, leased
from common.planner import note_growth
from common.portions import fitting
from common.prepared import Prepared
from common.sql import execute
from evalruns.brakes import Brakes
from evalruns.crew import Crew, Work
from evalruns.models import COUNTS, STATES, Detail, Origin, Removal, Result, Run, State
from evalruns.removal import results_delete
from evalruns.results import CONTENT, IN_ORDER, following, outcome_read, scores_pack
from evalruns.sdk.uploads import upload_give_up
from evalruns.suites.evaluator import Evaluator
from evalruns.suites.outcomes import Outcome
from evalruns.tally import tally_of
from goldens.stored import content_reader

SAVE_SECONDS = 0.15
MOST_ROWS = 256
BATCH = 512

# One statement for many rows: with one each, the loop's thread would take its turn between them
# all, while this one holds the database's write lock.
SET_RESULTS = f"""
UPDATE {Result._meta.db_table} SET state = done.column2, scores = done.column3
FROM (VALUES {{}}) AS done WHERE id = done.column1
"""
SET_DETAILS = f"""
INSERT INTO {Detail._meta.db_table} (result_id, outcome) VALUES {{}}
ON CONFLICT (result_id) DO UPDATE SET outcome = excluded.outcome
"""


def _targets_called(run: Run) -> set[str]:
    # Not `run.plan`: one that cannot be read must fail its own run, not keep others unclaimed.
    roles = ["judge"] if run.origin == Origin.RESCORE else ["judge", "target", "simulated_user"]
    return {spec["id"] for role in roles if (spec := run.recorded_plan.get(role))}


@performs(Run, threads=8, shares=_targets_called)
def run_perform(run: Run) -> None:
    if run.is_upload:
        upload_give_up(run)
        return
    scoring_only = run.origin == Origin.RESCORE
    evaluator = Evaluator(run.plan, scoring_only=scoring_only)
    pending, ledger, brakes = Pending(run), Ledger(run), Brakes(run)
    crew, to_do = Crew(evaluator, brakes, scoring_only=scoring_only), run.pending
    pending.feed(crew)  # before the loop starts, with which each row read means a turn at the GIL
    with crew:
        is_over = False
        while not is_over:
            done, is_over = crew.take(SAVE_SECONDS)
            ledger.save(done)
            crew.saved()
            pending.feed(crew)
    note_growth(Result, to_do)  # under their new states
    job_finish(run, error=brakes.why_failed(run))


@performs(Removal, threads=1)
def removal_perform(removal: Removal) -> None:
    results_delete(Result.objects.filter(run=removal.run_id))
    job_held(removal).delete()


class Pending:
    """Reads a run's pending results in order, in batches that are smaller where texts are long."""

    def __init__(self, run: Run) -> None:
        self.run, self.read = run, content_reader(run.plan.kind, run.columns)
        self.last = (0, 0)  # an order and a repetition

    def feed(self, crew: Crew) -> None:
        width = crew.evaluator.concurrency
        while not crew.is_last_given and len(crew.waiting) < 2 * crew.batch + width:
            size = crew.batch
            rows = _next_pending(size).rows(self.run.pk, *self.last)
            crew.waiting.extend(
                Work(key, self.read(content), outcome_read(earlier) if earlier else None)
                for key, content, earlier, *_ in rows
            )
            crew.is_last_given = len(rows) < size
            if rows:
                self.last = rows[-1][-2:]
                # A power of two, since each size is a statement of its own.
                crew.batch = min(BATCH, 2 ** fitting(rows, BATCH).bit_length())


@cache
def _next_pending(size: int) -> Prepared[Result]:
    def build(run_id: str, order: int, repetition: int) -> QuerySet[Result, Any]:
        pending = Result.objects.filter(run=run_id, state=State.PENDING).order_by(*IN_ORDER)
        rest = following(pending, order, repetition)
        return rest.values_list("pk", CONTENT, "detail__outcome", *IN_ORDER)[:size]

    return Prepared(build)


class Ledger:
    """Writes outcomes together with the counts and sums that they change."""

    def __init__(self, run: Run) -> None:
        self.run, self.tally = run, tally_of(run)
        self.began = time.monotonic() - self.tally.seconds

    def save(self, done: list[tuple[Work, Outcome]]) -> None:
        """Raises LeaseLost once the run is cancelled, even with nothing to save."""
        run = self.run
        if not done:
            if not job_held(run).exists():
                raise LeaseLost
            return
        for work, outcome in done:
            setattr(run, outcome.status, getattr(run, outcome.status) + 1)
            self.tally.add(outcome, called_app=not (work.is_answered or outcome is work.earlier))
        self.tally.seconds = round(time.monotonic() - self.began, 3)
        results = [(w.result_id, STATES[o.status].value, scores_pack(o)) for w, o in done]
        details = [(w.result_id, json.dumps(o)) for w, o in done]
        with leased(run, tally=self.tally.to_json(), **{n: getattr(run, n) for n in COUNTS}):
            _write(SET_RESULTS, results)
            _write(SET_DETAILS, details)


def _write(sql: str, rows: list[Any]) -> None:
    marks = f"({', '.join(['%s'] * len(rows[0]))})"
    while rows:
        # Powers of two only, since the driver keeps a compiled statement for each size.
        size = 2 ** (fitting(rows, min(len(rows), MOST_ROWS)).bit_length() - 1)
        some, rows = rows[:size], rows[size:]
        execute(sql.format(", ".join([marks] * size)), [cell for row in some for cell in row])
