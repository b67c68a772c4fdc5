"""Pairing two runs golden by golden, into figures and the lists behind them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from common.jobs.models import Status
from common.portions import portions_of
from evalruns.comparison.attempts import (
    ROWS_AT_ONCE,
    Attempts,
    Count,
    attempts_of,
    counted,
    matched,
)
from evalruns.comparison.entries import PACKING, Entries
from evalruns.comparison.figures import Figures, Shares, change_of, slices_of
from evalruns.comparison.models import Group
from evalruns.comparison.sameness import Parts, gates_of, shared_metrics
from evalruns.comparison.scores import MetricPairs, metric_key
from evalruns.comparison.slicing import Slicer
from evalruns.models import Run, State
from goldens.models import Revision

SLICES_KEPT = 200  # the worst, after correcting for all

# By group, and by the key of a slice or metric ("" for the whole).
Lists = dict[tuple[Group, str], Entries]


def pair(run: Run, baseline: Run | None) -> tuple[Figures, Lists]:
    own = OwnFindings()
    if baseline is None:
        figures, lists = _alone(run, own)
    else:
        goldens = map(own.note, attempts_of(run, with_content=True))
        figures, lists = Pairer(baseline, run).pair(goldens)
    lists |= {(Group.MUST_PASS_FAILED, ""): own.failed, (Group.UNSTABLE, ""): own.unstable}
    figures.goldens, figures.must_pass = own.goldens, own.must_pass
    figures.errored_share = run.errored / max(run.total, 1)
    figures.finished = all(each.status == Status.SUCCEEDED for each in (run, baseline) if each)
    figures.counts = {group.value: len(lists.get((group, ""), ())) for group in Group}
    return figures, {key: entries for key, entries in lists.items() if entries}


def _alone(run: Run, own: "OwnFindings") -> tuple[Figures, Lists]:
    """Without repetitions none is unstable, so only the must-pass goldens are read."""
    only = {"must_pass": True} if run.plan.repetitions == 1 else {}
    for golden in attempts_of(run, with_content=False, **only):
        own.note(golden)
    if only:
        own.goldens = run.results.count()
    return Figures(goldens=0, has_baseline=False), {}


class OwnFindings:
    """What the new run shows by itself, in all of its repetitions."""

    def __init__(self) -> None:
        self.goldens = self.must_pass = 0
        self.failed, self.unstable = Entries(), Entries()

    def note(self, golden: Attempts) -> Attempts:
        self.goldens += 1
        count = counted(golden.states)
        if golden.must_pass:
            self.must_pass += 1
            if 2 * count.passes <= len(golden.states):
                self.failed.add(_entry(None, golden))
        if 0 < count.passes < count.tries:
            self.unstable.add(_entry(None, golden))
        return golden


class Pairer:
    def __init__(self, baseline: Run, run: Run) -> None:
        self.repetitions = min(baseline.plan.repetitions, run.plan.repetitions)
        self.olds = attempts_of(baseline, with_content=False)
        self.parts = Parts(baseline, run)
        self.has_same_gates = gates_of(baseline.plan) == gates_of(run.plan)
        self.slicer = Slicer(run)
        self.metrics = MetricPairs(shared_metrics(baseline.plan, run.plan))
        self.shares: Shares = Counter()
        self.worst_case: Shares = Counter()  # what to add to the shares, or to take away
        self.newly_errored = self.rescorable = 0
        self.lists: Lists = defaultdict(Entries)

    def pair(self, goldens: Iterator[Attempts]) -> tuple[Figures, Lists]:
        both = matched(self.olds, goldens)
        for pairs in portions_of(both, ROWS_AT_ONCE):
            _fetch_contents([(old, new) for old, new in pairs if old and new])
            for old, new in pairs:
                if old is None or new is None:
                    self.lists[Group.ADDED if new else Group.REMOVED, ""].add(_entry(old, new))
                elif reason := self._other_test(old, new):
                    self.lists[reason, ""].add(_entry(old, new))
                else:
                    self._compare(old, new)
        return self._findings()

    def _other_test(self, old: Attempts, new: Attempts) -> Group | None:
        sent = read = False
        if old.content and new.content:
            sent, read = self.parts.edits(old.content, new.content)
        if not sent and (read or not self.has_same_gates):
            self.rescorable += 1
        if sent or read:
            return Group.EDITED
        return None if self.has_same_gates else Group.METRICS_CHANGED

    def _compare(self, old: Attempts, new: Attempts) -> None:
        # Shares of unequal numbers of tries differ lopsidedly by chance, which would raise false
        # alarms. So only the repetitions that both runs have are compared.
        shared = min(len(old.states), len(new.states))
        before, after = counted(old.states[:shared]), counted(new.states[:shared])
        if after.errors > before.errors:
            self._note_errors(before, after)
        if not (before.tries and after.tries):
            self.lists[_why_undecided(before, after), ""].add(_entry(old, new))
            return
        self.shares[before.share, after.share] += 1
        self.slicer.add(new, before.share, after.share)
        move = after.share - before.share
        for name, fell in self.metrics.add(old.scores[:shared], new.scores[:shared]).items():
            self._list(old, new, move, fell, [metric_key(name)])
        if move:
            self._list(old, new, move, move < 0, ["", *self.slicer.keys_of(new)])

    def _note_errors(self, before: Count, after: Count) -> None:
        """At worst a golden that only errored broke, and an error among other tries failed."""
        self.newly_errored += 1
        if before.tries and after.tries:
            self.worst_case[before.share, after.share] -= 1
            self.worst_case[before.share, after.passes / (after.tries + after.errors)] += 1
        elif not after.tries:
            self.worst_case[1, 0] += 1

    def _list(self, old: Attempts, new: Attempts, move: float, fell: bool, keys: list[str]) -> None:
        """Must-pass goldens come first, then those that moved the most."""
        entry = _entry(old, new, fell=fell, repetitions=min(len(old.states), len(new.states)))
        weight = new.must_pass, round(abs(move), 9)
        for key in keys:
            self.lists[Group.BROKE if fell else Group.FIXED, key].add(entry, weight)

    def _findings(self) -> tuple[Figures, Lists]:
        repetitions = self.repetitions
        figures = Figures(
            goldens=0,
            repetitions=repetitions,
            slices=slices_of(self.slicer.shares(), repetitions)[:SLICES_KEPT],
            metrics=self.metrics.changes(repetitions),
            newly_errored=self.newly_errored,
            rescorable=self.rescorable,
        )
        if self.shares:
            figures.change = change_of(self.shares, repetitions)
            if self.worst_case:
                figures.change_at_worst = change_of(self.shares + self.worst_case, repetitions)
        kept = {"", *(each.trait.key for each in figures.slices)}
        kept |= {metric_key(each.name) for each in figures.metrics}
        return figures, {key: entries for key, entries in self.lists.items() if key[1] in kept}


def _fetch_contents(pairs: list[tuple[Attempts, Attempts]]) -> None:
    """Gives every new golden its content, and an old one only where its revision is another."""
    wanted = [old for old, new in pairs if old.revision != new.revision and old.content is None]
    wanted += [new for _old, new in pairs if new.content is None]
    if wanted:
        revisions = Revision.objects.filter(pk__in=[each.revision or 0 for each in wanted])
        contents = dict(revisions.values_list("pk", "content"))
        for each in wanted:
            each.content = contents.get(each.revision or 0)


def _why_undecided(*counts: Count) -> Group:
    undecided = [count for count in counts if not count.tries]
    if any(count.errors for count in undecided):
        return Group.ERRORED
    return Group.UNFINISHED if any(count.unfinished for count in undecided) else Group.SKIPPED


def _entry(
    old: Attempts | None, new: Attempts | None, *, fell: bool = True, repetitions: int | None = None
) -> bytes:
    """It shows the tries that make the point: for a fall, the best before and the worst after."""
    return PACKING.pack(*_side(old, fell, repetitions), *_side(new, not fell, repetitions))


def _side(golden: Attempts | None, is_best: bool, repetitions: int | None) -> tuple[int, int, int]:
    if golden is None:
        return 0, 0, 0
    states = golden.states[:repetitions]
    count = counted(states)
    shown = State.PASSED if is_best and count.passes else min(states)
    return golden.results[states.index(shown)], count.passes, count.tries
