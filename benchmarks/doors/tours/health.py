import time
from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import Any

from benchmarks.doors.visit import REST, Visit, having

ADDRESS = "kim@corp.kr"


def checked(at: Visit) -> dict[str, Any]:
    at.call("POST", "health")
    return _ended(partial(at.call, "GET", "health"))


def checking(at: Visit) -> None:
    first = at.call("GET", "goldens")["results"][0]["id"]
    at.call("PATCH", f"goldens/{first}", {"comments": f"Write to {ADDRESS}"})
    if at.is_patient:
        read = partial(at.call, "GET", "goldens?page_size=1")
        is_done = having({"status": "succeeded", "stale": False})
        with at.watching("health check", "page", read, memory_grows=True):
            at.time("health check", REST, partial(checked, at), is_done, grows=True, once=True)
    has_some = itemgetter("results") if at.is_patient else None  # or it is not checked yet
    at.read("findings", "health/findings", has_some, grows=True)
    at.open("the health tab", f"{at.url}/health", "#health-state", grows=True)
    at.read("coverage by a column", "health/coverage?column=category", grows=True, without=0)
    if at.is_patient:
        _erasing(at, first)


def _erasing(at: Visit, golden: str) -> None:
    def erase() -> dict[str, Any]:
        at.call("POST", f"health/findings/{finding}/mask", {"erase": True})
        return _ended(lambda: at.call("GET", "health/erasures")["results"][0])

    def is_gone(erasure: dict[str, Any]) -> bool:
        history = at.call("GET", f"goldens/{golden}/history")
        return erasure["status"] == "succeeded" and ADDRESS not in str(history)

    found = at.call("GET", f"goldens/{golden}/health")["findings"]
    [finding] = [each["id"] for each in found if each["kind"] == "personal_data"]
    at.time("erase an address", REST, erase, is_gone, grows=True, once=True)


def _ended(read: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    began = time.perf_counter()
    while (job := read())["status"] in ("pending", "running"):
        time.sleep(max((time.perf_counter() - began) / 40, 0.005))
    return job
