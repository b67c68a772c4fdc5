"""Waits by scenes, in Markdown."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from benchmarks.doors.scenes import SHAPES, SIZES, Scene
from benchmarks.doors.visit import Wait
from benchmarks.report import Cell, Results

# What a wait may exceed its growth by before it is flagged: single samples are rough.
SLACK, NOISE = 1.5, {"s": 0.05, "MB": 0}


def too_steep(wait: Wait, results: Results) -> Iterator[str]:
    """The sizes at which the wait has grown more, since the size before, than it may."""
    cells = [(scene, results.get(scene.name, {}).get(str(wait))) for scene in SIZES]
    measured = [(scene, cell) for scene, cell in cells if cell and cell.samples]
    for (small, before), (large, after) in pairwise(measured):
        growth = large.size / small.size if wait.grows else 1
        if after.median > before.median * growth * SLACK + NOISE[after.unit]:
            yield large.name


def markdown(waits: Sequence[Wait], results: Results) -> str:
    return "\n\n".join(filter(None, (_table(waits, results, kind) for kind in (SIZES, SHAPES))))


def _table(waits: Sequence[Wait], results: Results, scenes: Sequence[Scene]) -> str:
    names = [scene.name for scene in scenes if scene.name in results]
    heads = [f"{int(name):,}" if name.isdecimal() else name for name in names]
    rows = [["Wait", "Door", "May grow", *heads], ["---"] * (3 + len(names))]
    for wait in waits:
        cells, steep = [results[name].get(str(wait)) for name in names], [*too_steep(wait, results)]
        if any(cells):
            shown = [_shown(cell, name in steep) for name, cell in zip(names, cells, strict=True)]
            rows.append([wait.name, wait.door, "yes" if wait.grows else "no", *shown])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows) if names else ""


def _shown(cell: Cell | None, is_steep: bool) -> str:
    if cell is None:
        return "-"
    return f"**{cell.brief}, too steep**" if is_steep else cell.brief
