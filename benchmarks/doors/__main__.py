"""Time what users wait for, through every door, at several sizes and on awkward shapes."""

import argparse
import dataclasses
import json
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.doors import tables
from benchmarks.doors.scenes import SHAPES, SIZES, Scene, fill
from benchmarks.doors.server import serving
from benchmarks.doors.visit import Visit, Wait
from benchmarks.report import Cell, Results
from benchmarks.timing import Bench

SCENES = {scene.name: scene for scene in SIZES + SHAPES}
TOUR_NAMES = sorted({tour.__name__ for scene in SCENES.values() for tour in scene.tours})
BUDGET = 0.5  # seconds, after which a wait is not repeated


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.doors", description=__doc__)
    option, tours = parser.add_argument, TOUR_NAMES
    option("--scenes", nargs="+", choices=SCENES, default=list(SCENES), help="default: all")
    option("--only", nargs="*", choices=tours, default=tours, help="tours; default: all")
    option("--database", default="", metavar="URL", help="a PostgreSQL that may make databases")
    option("--everything", action="store_true", help="the slow waits at a million goldens too")
    option("--keep", type=Path, metavar="FOLDER", help="keep the filled servers here, for reuse")
    option("--cap", type=float, default=600, help="give up on a wait after (s)")
    option("--chromium", default=shutil.which("chromium"), help="default: on the path")
    option("--json", type=Path, help="write every sample here")
    return parser.parse_args()


def play(
    scene: Scene, browser: Browser, waits: dict[str, Wait], options: argparse.Namespace
) -> dict[str, Cell]:
    folder = f"{scene.name}-{'postgresql' if options.database else 'sqlite'}"
    home = options.keep.resolve() / folder if options.keep else Path(tempfile.mkdtemp(folder))
    with (
        serving(home, options.database, keep=bool(options.keep)) as server,
        browser.new_context(viewport={"width": 1440, "height": 900}, bypass_csp=True) as context,
    ):
        name, _, value = server.cookie.partition("=")
        context.add_cookies([{"name": name, "value": value, "url": server.url}])
        context.set_default_timeout(min(60, options.cap / 2) * 1000)
        server.name = scene.name
        bench = Bench(server, repeats=5, cap=options.cap, budget=BUDGET)
        prompt, expected, *_ = scene.shape(0)
        page = context.new_page()
        at = Visit(server, bench, page, waits, scene.size, prompt, expected, options.everything)
        fill(at, scene)
        for tour in scene.tours:
            if tour.__name__ in options.only:
                try:
                    tour(at)
                except Exception as error:
                    rest = Wait(f"the rest of “{tour.__name__}”", "any", grows=False)
                    waits[str(rest)] = rest
                    bench.fail(str(rest), error)
                page.goto("about:blank")  # Some pages keep asking the server.
        return bench.cells


def main() -> int:
    options = parse_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that servers get stopped
    waits: dict[str, Wait] = {}
    results: Results = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=options.chromium)
        for name in options.scenes:
            results[name] = play(SCENES[name], browser, waits, options)
            if options.json:
                described = {label: wait._asdict() for label, wait in waits.items()}
                report = {"waits": described, "results": results}
                options.json.write_text(json.dumps(report, indent=1, default=dataclasses.asdict))
    print(tables.markdown(list(waits.values()), results))
    return int(any(cell.note for cells in results.values() for cell in cells.values()))


if __name__ == "__main__":
    sys.exit(main())
