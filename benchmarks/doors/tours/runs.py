"""Two runs of the whole dataset: one in which the rare goldens fail, and one with none failing."""

from contextlib import suppress
from functools import partial
from typing import Any

from benchmarks.doors.apps import NOT_WRONG, App, app_serving
from benchmarks.doors.shapes import NEEDLE
from benchmarks.doors.tours import comparison, health
from benchmarks.doors.visit import PAGE_SIZE, REST, Visit, having

SAMPLE = 10
# No door shows when the worker has removed a deleted run's results.
UNTIL_REMOVED = """
import time
from evalruns.models import Removal
while Removal.objects.filter(finished_at=None).exists():
    time.sleep(0.1)
"""
TEXT_METRICS: list[dict[str, Any]] = [
    {"type": "exact_match", "normalize": True},
    {"type": "contains", "values": ["refund", "환불"], "gating": False},
    NOT_WRONG,
    {"type": "regex", "pattern": r"\w+\.\s*$", "gating": False},
    {"type": "json_schema", "gating": False},
    {"type": "number", "gating": False},
    {"type": "character_f1"},
    {"type": "chrf"},
]


def running(at: Visit) -> None:
    with app_serving(at) as app:
        suite = app.suite(fails="rare")
        _starting(at, app, suite)
        if not at.is_patient:
            return
        worse = _by_rest(at, app, suite)
        better = _by_command(at, app, suite, worse)
    # A run makes a health check due, whose time and memory would count as the next waits'.
    health.checked(at)
    _reading(at, worse)
    comparison.comparing(at, worse, better)
    comparison.triaging(at, worse, better)
    with at.watching("delete a run", "edit", at.editor()):
        at.delete("delete a run", f"/runs/{better}")
        at.server.manage("shell", "-c", UNTIL_REMOVED)


def _starting(at: Visit, app: App, suite: str) -> None:
    choices = {"suite": suite, "include_drafts": True}
    at.open("the form for a run", f"{at.url}/runs/new", "select[name=suite]", grows=True)
    at.write("estimate a run", "POST runs/estimate", choices, grows=True, total=at.size)
    run = at.write("start a run", "POST runs", choices, grows=True, total=at.size)
    path = f"/runs/{run['id']}"
    if at.size >= 100_000:  # or it may have ended
        at.open("a run in progress", path, "#overview")
        at.write("cancel a run", f"POST {path}/cancel", status="cancelled")
    else:
        with suppress(RuntimeError):  # 409 once it has ended
            at.call("POST", f"{path}/cancel")
    at.call("DELETE", path)
    if at.prompt == "input":
        texts = app.suite(*TEXT_METRICS)
        at.time(
            f"run {SAMPLE} at random, every text metric",
            REST,
            lambda: app.finish(app.start(texts, sample=SAMPLE)),
            having({"passed": SAMPLE}),
            grows=True,
        )


def _by_rest(at: Visit, app: App, suite: str) -> str:
    run, failed = app.start(suite), at.size // 10
    page = partial(at.server.send, {"Cookie": at.server.cookie}, "GET", f"/runs/{run['id']}")
    is_right = having({"failed": failed, "passed": at.size - failed})
    with at.watching("a run", "page", page):
        at.time("a run", REST, lambda: app.finish(run), is_right, grows=True, once=True)
    return run["id"]


def _by_command(at: Visit, app: App, suite: str, baseline: str) -> str:
    junit = at.server.home / "junit.xml"
    options = ["--dataset", "main", "--suite", suite, "--include-drafts", "--junit", str(junit)]
    options += ["--target", app.target(), "--baseline", baseline]

    def is_right(printed: str) -> bool:
        return "Better" in printed and junit.read_bytes().count(b"<testcase ") == at.size + 1

    at.command("run, compare and write JUnit", "run", *options, is_right=is_right, grows=True)
    junit.unlink()
    return at.call("GET", "runs")["results"][0]["id"]


def _reading(at: Visit, run: str) -> None:
    path, size, failed = f"/runs/{run}", at.size, at.size // 10

    def page(name: str, query: str, order: int, *, grows: bool = False) -> None:
        results = f"{path}/results?{query}"
        at.read(name, results, lambda reply: reply["results"][0]["order"] == order, grows=grows)

    at.read("one run", path, failed=failed)
    at.open("a run", path, "[data-result]")
    at.open("a run, last page", f"{path}?page={size // PAGE_SIZE}", "[data-result]")
    page("results, first page", "", 0)
    page("results, middle page", f"page={size // PAGE_SIZE // 2 + 1}", size // 2, grows=True)
    page("results, last page", f"page={size // PAGE_SIZE}", size - PAGE_SIZE)
    page("results, passed", "status=passed", 1)
    at.read("results, by tag: none", f"{path}/results?tag=none", grows=True, count=0)
    at.read("results, search", f"{path}/results?search={NEEDLE}", grows=True, count=1)
    goldens = [golden["id"] for golden in at.call("GET", "goldens")["results"]]
    at.read("results, of one golden", f"{path}/results?golden={goldens[0]}", count=1)
    at.read(
        "the last outcomes of a page",
        f"outcomes?ids={','.join(goldens)}",
        lambda reply: reply["outcomes"][goldens[0]][-2] == {"run_id": run, "status": "failed"},
    )
    comparison.download(at, "the results", f"{path}/export/csv", size)
    at.admin("confirm deleting a run", f"/admin/evalruns/run/{run}/delete/", 'name="post"')
