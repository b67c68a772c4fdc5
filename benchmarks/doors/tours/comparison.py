"""What follows two runs, of which the worse fails every tenth golden."""

from functools import partial
from typing import Any

from benchmarks.adapters.goldbench import API
from benchmarks.doors.tours.files import COUNTERS
from benchmarks.doors.visit import PAGE_SIZE, REST, Visit


def comparing(at: Visit, worse: str, better: str) -> None:
    # This way round, no worker has paired them.
    path, query, broke = f"/runs/{worse}/comparison", f"baseline={better}", at.size // 10
    verdict: dict[str, Any] = {"verdict": "worse", "compared": at.size, "broke": broke}
    with at.watching("compare", "list", partial(at.call, "GET", "runs")):
        at.read("compare two runs", f"{path}?{query}", grows=True, once=True, **verdict)
    at.read("a comparison, again", f"{path}?{query}", **verdict)
    at.open("a comparison, ten differences", f"{path}?{query}&page_size=10", ".difference")
    if broke >= PAGE_SIZE:
        at.open("a comparison", f"{path}?{query}", ".difference")
    for name, more in (
        ("first page", ""),
        ("last page", f"page={-(-broke // PAGE_SIZE)}"),
        ("in a slice", "within=column:category:rare"),
    ):
        at.read(f"differences, {name}", f"{path}/goldens?{query}&{more}", count=broke)
    download(at, "what broke", f"{path}/export/xlsx?{query}", broke)
    at.open("the Runs tab", f"{at.url}/runs", ".chart circle")


def triaging(at: Visit, worse: str, better: str) -> None:
    path, people = f"/runs/{worse}", {"assignees": ["member"]}
    failed = at.call("GET", f"{path}/results?status=failed")["results"][0]["id"]
    at.write("label a result", f"PUT {path}/results/{failed}/label", {"cause": "bot"}, cause="bot")
    give, given = f"POST {path}/labelling", min(at.size // 10 - 1, 1000)
    at.write("give out what broke", give, people | {"baseline": better}, grows=True, given=given)
    at.write("give out a blind sample", give, people | {"sample": 50}, grows=True, given=50)
    queue = at.read("my results to label", "/labelling", count=given + 50)
    at.write("answer a blind one", f"PUT /labelling/{queue['results'][0]['id']}", {"passed": True})
    at.open("triage", f"{path}/triage", "tbody tr")
    at.open("the labelling room", "/review/results", ".action-bar")
    at.write("take back the results to label", f"DELETE {path}/labelling")


def download(at: Visit, what: str, path: str, count: int) -> None:
    format = path.partition("?")[0].rpartition("/")[2]
    at.time(
        f"download {what}, {format.upper()}",
        REST,
        partial(at.server.request, "GET", API + path),
        lambda data: COUNTERS[format](data) == count,
        grows=True,
    )
