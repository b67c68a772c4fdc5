"""What a server is filled with, and which tours are taken through it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from benchmarks.doors import shapes
from benchmarks.doors.tours import (
    admin,
    backups,
    datasets,
    editor,
    files,
    health,
    history,
    review,
    runs,
    uploads,
    versions,
)
from benchmarks.doors.visit import REST, Visit
from benchmarks.timing import check

Tour = Callable[[Visit], None]

# In order. Each leaves the dataset with the goldens that it had, unfinalized.
TOURS: list[Tour] = [
    health.checking,
    datasets.listing,
    editor.browsing,
    editor.editing,
    editor.bulk,
    review.reviewing,
    versions.versioning,
    files.files,
    files.sdk,
    files.commands,
    runs.running,
    uploads.uploading,
    admin.admin,
    datasets.copying,
    backups.backups,
]


class Scene(NamedTuple):
    name: str
    size: int  # goldens in the dataset that the tours go through
    shape: shapes.Shape = shapes.plain
    crowd: Tour | None = None  # adds what else there is to be many of
    tours: Sequence[Tour] = TOURS


SIZES = [Scene(str(size), size) for size in (100, 100_000, 1_000_000)]
SHAPES = [
    Scene("answers", 500, shapes.long_answer),
    Scene("columns", 10_000, shapes.many_columns),
    Scene("conversations", 500, shapes.conversation),
    Scene(
        "datasets",
        100,
        crowd=datasets.add_datasets,
        tours=[datasets.listing, review.reviewing, files.sdk, history.verdicts, admin.admin],
    ),
    Scene(
        "versions",
        1000,
        crowd=versions.add_versions,
        tours=[editor.editing, versions.versioning, admin.admin, datasets.copying],
    ),
    Scene("slices", 10_000, shapes.many_slices, tours=[runs.running]),
    Scene(
        "runs", 100, crowd=history.add_runs, tours=[history.trends, editor.browsing, admin.admin]
    ),
]


def fill(at: Visit, scene: Scene) -> None:
    """Import the goldens while somebody edits the first. A kept server has them already."""
    if kept := at.call("GET", "/datasets?alias=main")["results"]:
        check(kept[0]["total_cases"] == scene.size, "this kept scene is not whole: delete it")
        at.dataset = kept[0]["id"]
        return
    kind = "multi_turn" if at.prompt == "scenario" else "single_turn"
    at.dataset = at.server.create("datasets", "main", kind=kind)
    load = partial(at.server.load, at.dataset)
    load(shapes.as_csv([scene.shape(0)]))  # The first import also loads its libraries.
    rest = shapes.as_csv(map(scene.shape, range(1, scene.size)))
    with at.watching("import CSV", "edit", at.editor()):
        at.time("import CSV", REST, partial(load, rest), scene.size.__eq__, grows=True, once=True)
    if scene.crowd:
        scene.crowd(at)
