"""The measured cells, and the Markdown table made of them."""

import statistics
from dataclasses import dataclass, field

from benchmarks.goals import GOALS, does_the_work

OURS = "goldbench"


@dataclass
class Cell:
    """One product's samples for one operation, or a note that says why there are none."""

    unit: str = "s"
    samples: list[float] = field(default_factory=list)
    load: float | None = None  # the machine's load average after the last sample
    note: str = ""
    error: str = ""

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    @property
    def brief(self) -> str:
        if self.note:
            return self.note
        if self.unit == "MB":
            return f"{self.median:,.0f} MB"
        return f"{self.median * 1000:.3g} ms" if self.median < 0.9995 else f"{self.median:.3g} s"

    def __str__(self) -> str:
        if self.note or self.unit == "MB":
            return self.brief
        text, median, count = self.brief, self.median, len(self.samples)
        spread = statistics.median(abs(sample - median) for sample in self.samples) / median
        return f"{text} (n=1)" if count == 1 else f"{text} ±{spread:.0%} (n={count})"


Results = dict[str, dict[str, Cell]]  # by product, then by operation


def lead(results: Results, label: str) -> tuple[float, str] | None:
    """The best peer's median divided by ours, and that peer. Above 1, Goldbench is ahead."""
    medians = {
        name: cells[label].median
        for name, cells in results.items()
        if label in cells and cells[label].samples and does_the_work(name, label)
    }
    ours = medians.pop(OURS, None)
    if ours is None or not medians:
        return None
    best = min(medians, key=medians.__getitem__)
    return medians[best] / ours, best


def standing(results: Results, label: str) -> list[str]:
    if (found := lead(results, label)) is None:
        return ["-", ""]
    (times, peer), goal = found, GOALS.get(label)
    verdict = f"{goal}×{'' if times >= goal else ', missed'}" if goal else ""
    return [f"{times:,.2f}× {peer}", verdict]


def markdown(results: Results) -> str:
    compared = OURS in results and len(results) > 1
    header = ["", *results, *(["best peer ÷ Goldbench", "goal"] if compared else [])]
    rows = [header, ["---"] * len(header)]
    for label in dict.fromkeys(label for cells in results.values() for label in cells):
        row = [label, *(str(cells.get(label, "-")) for cells in results.values())]
        rows.append([*row, *standing(results, label)] if compared else row)
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
