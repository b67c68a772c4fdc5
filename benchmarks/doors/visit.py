"""One visit to a filled server. Each method times one wait, and checks what came of it."""

import contextlib
import itertools
import json
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from playwright.sync_api import Page

from benchmarks.adapters.goldbench import API
from benchmarks.doors.server import Server
from benchmarks.processes import sampling_rss
from benchmarks.timing import Bench, check

PAGE, REST, SDK, COMMAND, ADMIN = "page", "REST", "SDK", "command", "admin"
HUGE = 1_000_000
PAGE_SIZE = 50

Check = Callable[[Any], object]


class Wait(NamedTuple):
    name: str
    door: str
    grows: bool  # in proportion to the goldens; otherwise it should stay flat

    def __str__(self) -> str:
        return f"{self.name} ({self.door})"


@dataclass
class Visit:
    server: Server
    bench: Bench
    page: Page  # the member's
    waits: dict[str, Wait]  # by the label of their cells
    size: int
    prompt: str  # the names of the two main fields
    expected: str
    everything: bool
    dataset: str = ""

    @property
    def is_patient(self) -> bool:
        """Whether to take the waits that are both slow and in proportion to the goldens."""
        return self.everything or self.size < HUGE

    @property
    def url(self) -> str:
        return f"/datasets/{self.dataset}"

    def call(self, method: str, path: str, value: object = None) -> Any:
        """A REST call, not timed. A path without a leading slash is under the dataset."""
        whole = path if path.startswith("/") else f"{self.url}/{path}".rstrip("/")
        return json.loads(self.server.request(method, API + whole, value) or "null")

    def time(
        self,
        name: str,
        door: str,
        operation: Callable[[], Any],
        is_right: Check,
        *,
        grows: bool = False,
        once: bool = False,
    ) -> Any:
        """Gives the operation's last result, or None if it failed. Checking is not timed."""
        bench = replace(self.bench, repeats=1) if once else self.bench
        return bench.measure(
            self._label(name, door, grows),
            lambda _i: operation(),
            lambda _i, got: check(is_right(got), f"wrong result: {str(got)[:300]}"),
        )

    def read(
        self,
        name: str,
        path: str,
        is_right: Check | None = None,
        /,
        *,
        grows: bool = False,
        once: bool = False,
        **wanted: object,
    ) -> Any:
        """A GET, whose reply passes `is_right`, or else has the `wanted` values."""
        get = partial(self.call, "GET", path)
        return self.time(name, REST, get, is_right or having(wanted), grows=grows, once=once)

    def write(
        self,
        name: str,
        request: str,
        value: object = None,
        /,
        *,
        grows: bool = False,
        **wanted: object,
    ) -> Any:
        """One `request`, such as "POST versions", whose reply has the `wanted` values."""
        method, _, path = request.partition(" ")
        return self.time(
            name,
            REST,
            lambda: self.call(method, path, value),
            having(wanted),
            grows=grows,
            once=True,
        )

    def delete(self, name: str, path: str, *, grows: bool = False) -> None:
        def is_gone(_reply: None) -> bool:
            try:
                self.call("GET", path.partition("?")[0])
            except RuntimeError as refusal:
                return "NOT_FOUND" in str(refusal)
            return False

        self.time(name, REST, partial(self.call, "DELETE", path), is_gone, grows=grows, once=True)

    def bulk(self, name: str, action: str, count: int, **arguments: object) -> None:
        """A bulk action that changes `count` goldens: by default all, and then it may grow."""
        value = {"action": action, **({} if "ids" in arguments else {"filter": {}}), **arguments}
        self.write(name, "POST goldens/bulk", value, grows="filter" in value, changed=count)

    def open(self, name: str, path: str, shown: str, *, grows: bool = False) -> None:
        """A page in Chromium, until the selector `shown` is visible and the page is painted."""

        def load() -> bool:
            response = self.page.goto(self.server.url + path, wait_until="commit")
            return bool(response and response.ok) and self.shows(shown)

        self.time(name, PAGE, load, bool, grows=grows)

    def shows(self, selector: str) -> bool:
        # Playwright's own waiting looks ever more rarely, which would round the time up.
        visible = "selector => document.querySelector(selector)?.checkVisibility()"
        self.page.wait_for_function(visible, arg=selector, polling="raf")
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        return True

    def admin(self, name: str, path: str, shown: str, *, grows: bool = False) -> str:
        get = partial(self.server.admin, path)
        return self.time(name, ADMIN, get, lambda page: shown in page, grows=grows) or ""

    def command(self, name: str, *arguments: str, is_right: Check, grows: bool = False) -> None:
        """`is_right` gets what it printed."""
        run = partial(self.server.manage, *arguments)
        self.time(name, COMMAND, run, is_right, grows=grows, once=True)

    def editor(self) -> Callable[[], object]:
        """Somebody who changes the first golden each time."""
        first, notes = self.call("GET", "goldens")["results"][0]["id"], map(str, itertools.count())
        return lambda: self.call("PATCH", f"goldens/{first}", {"comments": next(notes)})

    @contextlib.contextmanager
    def watching(
        self, job: str, probe_name: str, probe: Callable[[], object], *, memory_grows: bool = False
    ) -> Iterator[None]:
        """Note the server's peak memory during the block, and the slowest of another's requests."""
        done = threading.Event()

        def keep_probing() -> float:
            slowest = 0.0
            while not slowest or not done.wait(0.1):
                began = time.perf_counter()
                probe()
                slowest = max(slowest, time.perf_counter() - began)
            return slowest

        with ThreadPoolExecutor(1) as pool, sampling_rss(self.server.usage) as rss:
            probing = pool.submit(keep_probing)
            try:
                yield
            finally:
                done.set()
        self.bench.add(self._label(f"{job}: peak memory", REST, memory_grows), max(rss), "MB")
        label = self._label(f"{job}: slowest {probe_name} meanwhile", REST, True)
        with self.bench.noting_failure(label):
            self.bench.add(label, probing.result())

    def _label(self, name: str, door: str, grows: bool) -> str:
        wait = Wait(name, door, grows)
        self.waits[str(wait)] = wait
        return str(wait)


def having(wanted: dict[str, object]) -> Check:
    return lambda reply: all(reply[key] == value for key, value in wanted.items())


def saying(words: str) -> Check:
    return lambda printed: words in printed
