"""The tasks that evaluate a run's goldens, on an event loop in a thread of its own.

The job's thread hands them work and takes their outcomes, so the loop never waits for the database
and a slow write never counts as the app's latency.
"""

import asyncio
import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Self

from common import portions
from evalruns.brakes import Brakes
from evalruns.suites.evaluator import Evaluator
from evalruns.suites.outcomes import Outcome

# No call starts while outcomes older than this are unsaved, so a crash repeats no more than that.
UNSAVED_SECONDS = 0.5
IDLE_SECONDS = 0.01


@dataclass(slots=True)
class Work:
    result_id: int
    golden: dict[str, Any]
    earlier: Outcome | None  # when it is retried or scored again

    @property
    def is_answered(self) -> bool:
        return bool(self.earlier and self.earlier.answered)


class Crew:
    def __init__(self, evaluator: Evaluator, brakes: Brakes, *, scoring_only: bool) -> None:
        self.evaluator, self.brakes, self.scoring_only = evaluator, brakes, scoring_only
        self.waiting: deque[Work] = deque()
        self.is_last_given = False
        self.batch = portions.FIRST  # so many outcomes are worth saving at once
        self._done: deque[tuple[Work, Outcome]] = deque()
        self._busy = 0
        self._taken_at = self._saved_at = time.monotonic()
        self._news = threading.Event()
        self._is_dismissed = False
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="run")

    def __enter__(self) -> Self:
        self._loop = self._thread.submit(asyncio.run, self._run())
        self._loop.add_done_callback(lambda _: self._news.set())
        return self

    def __exit__(self, *exception: object) -> None:
        self._is_dismissed = True
        self._thread.shutdown()
        self._loop.result()

    def take(self, seconds: float) -> tuple[list[tuple[Work, Outcome]], bool]:
        """Wait for a batch of outcomes, at most so long. Also says whether they are the last."""
        self._news.wait(seconds)
        self._news.clear()
        is_over, self._taken_at = self._loop.done(), time.monotonic()
        return [self._done.popleft() for _ in range(len(self._done))], is_over

    def saved(self) -> None:
        """Say that all that was taken is in the database."""
        self._saved_at = self._taken_at

    async def _run(self) -> None:
        async with self.evaluator:
            tasks = [asyncio.create_task(self._work()) for _ in range(self.evaluator.concurrency)]
            everybody = asyncio.gather(*tasks)
            while not (everybody.done() or self._is_dismissed):
                await asyncio.wait([everybody], timeout=0.05)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        if not self._is_dismissed:
            everybody.result()
        elif not everybody.cancelled():
            everybody.exception()  # read, so that asyncio does not log the cancellation

    async def _work(self) -> None:
        while not self._is_dismissed and (not self.is_last_given or self.waiting):
            if self.brakes.are_on and not self._busy:
                return
            is_behind = time.monotonic() - self._saved_at > UNSAVED_SECONDS
            # A call in flight may yet succeed and release the brakes.
            if self.brakes.are_on or is_behind or not self.waiting:
                await asyncio.sleep(IDLE_SECONDS)
                continue
            work = self.waiting.popleft()
            self._busy += 1
            self._done.append((work, await self._outcome(work)))
            self._busy -= 1
            if len(self._done) == self.batch:
                self._news.set()
                await asyncio.sleep(0)  # scoring stored outputs never yields by itself

    async def _outcome(self, work: Work) -> Outcome:
        if work.earlier and work.is_answered:
            outcome = await self.evaluator.score(work.golden, work.earlier.answer)
        elif work.earlier and self.scoring_only:
            work.earlier.judge_tokens, work.earlier.scores = 0, []
            return work.earlier  # with no answer to score, it stays what it was
        else:
            outcome = await self.evaluator.evaluate(work.golden)
        self.brakes.note(
            outcome,
            called_app=not work.is_answered,
            errored_before=bool(work.earlier and work.earlier.error),
        )
        return outcome
