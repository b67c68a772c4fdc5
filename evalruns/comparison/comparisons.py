"""A run beside its baseline. The pairing is kept; the verdict is decided on every reading."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from weakref import WeakValueDictionary

import msgspec
from django.db import IntegrityError, transaction

from common import json
from common.prepared import Prepared
from common.sql import insert_rows
from evalruns.comparison.baselines import Source, baselines_of, default_baseline, run_named
from evalruns.comparison.figures import Change, Figures
from evalruns.comparison.models import EXCLUSIONS, Group, Members, Pairing
from evalruns.comparison.pairing import pair
from evalruns.comparison.verdict import (
    Decision,
    Power,
    Verdict,
    decide,
    goldens_to_settle,
    power_of,
)
from evalruns.models import Run
from evalruns.selectors import RUN

QUICK_RESULTS = 20_000

_pairing: "WeakValueDictionary[str, Lock]" = WeakValueDictionary()
figures_read = msgspec.json.Decoder(Figures).decode
KEPT = Prepared(lambda key: Pairing.objects.filter(pk=key).values_list("figures"))


@dataclass(frozen=True)
class Comparison:
    run: Run
    baseline: Run | None
    source: Source | None
    is_baseline: bool  # the run itself is the pinned one
    margin: float
    figures: Figures

    @cached_property
    def decision(self) -> Decision:
        return decide(self.figures, self.margin)

    @property
    def verdict(self) -> Verdict | None:
        return self.decision.verdict

    @property
    def change(self) -> Change | None:
        return self.figures.change

    @property
    def key(self) -> str:
        return pairing_key(self.run, self.baseline)

    def count(self, group: Group) -> int:
        return self.figures.counts.get(group, 0)

    @property
    def exclusions(self) -> dict[Group, int]:
        return {group: self.count(group) for group in EXCLUSIONS}

    @property
    def must_pass_failed(self) -> int:
        return self.count(Group.MUST_PASS_FAILED)

    @property
    def is_under_minimum(self) -> bool:
        """A run in which nothing was decided has not reached any minimum."""
        minimum = self.run.plan.min_pass_rate
        return (
            minimum is not None and not self.run.is_active and (self.run.pass_rate or 0) < minimum
        )

    @property
    def power(self) -> Power | None:
        """None after a real change: its flips are not noise, and say nothing about a margin."""
        change = self.change
        if change is None or not change.variance or self.verdict in (Verdict.WORSE, Verdict.BETTER):
            return None
        return power_of(change, self.figures.repetitions, self.margin)

    @property
    def goldens_needed(self) -> int | None:
        if self.change and self.verdict == Verdict.CANNOT_TELL:
            return goldens_to_settle(self.change, self.margin)
        return None


def comparison_of(
    run: Run, *, baseline: str = "", margin: float | None = None, previous: bool = True
) -> Comparison:
    """`baseline` is a run's id or label. Without `previous`, only a named or pinned run is used.

    The first call for two runs reads all their results: do not make it inside a transaction.
    """
    pinned_id, previous_id = baselines_of(run)
    other: Run | None
    source: Source | None
    if baseline:
        other, source = run_named(run, baseline), Source.NAMED
    else:
        other_id, source = default_baseline(run.pk, pinned_id, previous_id if previous else None)
        other = RUN.first(other_id) if other_id else None
    margin = run.plan.margin if margin is None else margin
    return Comparison(run, other, source, pinned_id == run.pk, margin, _figures(run, other))


def comparison_if_quick(run: Run) -> Comparison | None:
    """The default comparison, unless it would keep a page waiting."""
    other_id, _source = default_baseline(run.pk, *baselines_of(run))
    other = RUN.first(other_id) if other_id else None
    is_small = run.total + (other.total if other else 0) <= QUICK_RESULTS
    return comparison_of(run) if is_small or KEPT.rows(pairing_key(run, other)) else None


def pairing_key(run: Run, baseline: Run | None) -> str:
    return " ".join(
        f"{each.pk} {each.completed} {each.finished_at and each.finished_at.timestamp()}"
        for each in (run, baseline)
        if each
    )


def figures_while_active(run: Run, baseline: Run | None) -> Figures | None:
    """Testing again and again as results come in would raise false alarms, so nothing is paired."""
    if run.is_active or (baseline and baseline.is_active):
        return Figures(goldens=0, finished=False, has_baseline=baseline is not None)
    return None


def _figures(run: Run, baseline: Run | None) -> Figures:
    if waiting := figures_while_active(run, baseline):
        return waiting
    key = pairing_key(run, baseline)
    # Two threads that paired the same runs would each take twice as long.
    with _pairing.setdefault(key, Lock()):
        for (kept,) in KEPT.rows(key):
            return figures_read(kept)
        return _pair_and_keep(key, run, baseline)


def _pair_and_keep(key: str, run: Run, baseline: Run | None) -> Figures:
    figures, lists = pair(run, baseline)
    members = ((key, str(group), within, len(e), bytes(e)) for (group, within), e in lists.items())
    # Somebody else may have been quicker, or have deleted one of the runs.
    with suppress(IntegrityError), transaction.atomic():
        Pairing.objects.filter(run=run, baseline=baseline).exclude(pk=key).delete()
        Pairing.objects.create(key=key, run=run, baseline=baseline, figures=json.dumps(figures))
        insert_rows(Members, ("pairing_id", "group", "within", "count", "entries"), members)
    return figures
