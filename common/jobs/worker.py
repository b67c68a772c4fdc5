"""The worker process: takes jobs from huey and from a sweep, and keeps their leases alive."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from django.db import close_old_connections, connection, transaction
from django.utils import timezone, translation
from django.utils.module_loading import autodiscover_modules

from common.errors import Refusal, Unavailable
from common.garbage import Collector
from common.jobs.models import Job, Status
from common.jobs.queue import huey, job_announced
from common.jobs.registry import CHORES, KINDS, Kind
from common.jobs.services import LEASE, LeaseLost, job_claim, job_finish, job_held, jobs_waiting
from common.logs import fields, working_on
from common.outages import crash_of
from common.sql import take_turn

POLL_SECONDS = 0.01
SWEEP_SECONDS = 3

logger = logging.getLogger("goldbench.jobs")


def perform(kind: Kind, job: Job) -> None:
    """Perform a claimed job to its end."""
    with translation.override(job.language), suppress(LeaseLost):
        error = ""
        try:
            kind.perform(job)
        except LeaseLost:
            raise
        except Refusal as refusal:
            error = refusal.message
        except Exception as cause:
            if isinstance(crash := crash_of(cause), Unavailable):
                raise  # Its lease runs out, and it is performed again.
            logger.exception("Job crashed.")
            error = crash.message
        if error or job.is_active:
            job_finish(job, error=error)


class Worker:
    def __init__(self) -> None:
        autodiscover_modules("jobs")
        self.stopping, self.nudged = threading.Event(), threading.Event()
        self.pools = {label: ThreadPoolExecutor(kind.threads) for label, kind in KINDS.items()}
        self.taken: dict[str, Job | None] = {}  # by id; None until a thread claims it
        self.claiming, self.collector = threading.Lock(), Collector()
        job_announced.connect(self.take)

    def run(self) -> None:
        chores = {self.listen: 0, self.sweep: SWEEP_SECONDS, **CHORES}
        for chore, seconds in chores.items():
            threading.Thread(target=self.repeat, args=(chore, seconds), daemon=True).start()
        # Not `wait`, whose lock a signal handler in this thread could need.
        while not self.stopping.is_set():
            time.sleep(0.1)
        with self.claiming, transaction.atomic():
            for job in self.running():  # so that the next worker need not wait for the lease
                if job_held(job).update(leased_until=timezone.now(), lease=""):
                    logger.info("Job handed back.", extra=fields(job_id=job.pk))

    def repeat(self, chore: Callable[[], None], seconds: float) -> None:
        while not self.stopping.is_set():
            pause = seconds
            try:
                chore()
            except Exception:
                logger.exception("%s failed.", chore.__qualname__)
                close_old_connections()
                pause = max(seconds, SWEEP_SECONDS)
            self.stopping.wait(pause)

    def listen(self) -> None:
        self.nudged.wait(POLL_SECONDS)
        self.nudged.clear()
        while task := huey.dequeue():
            huey.execute(task)

    def sweep(self) -> None:
        for job in self.running():
            job_held(job).update(leased_until=timezone.now() + LEASE)
        for label, kind in KINDS.items():
            for job_id in jobs_waiting(kind.model).order_by("pk").values_list("pk", flat=True):
                self.take(kind=label, job_id=job_id)

    def running(self) -> list[Job]:
        return [job for job in list(self.taken.values()) if job]

    def take(self, *, kind: str, job_id: str, **signal: Any) -> None:
        if job_id not in self.taken and not self.stopping.is_set():
            self.taken[job_id] = None
            self.pools[kind].submit(self.work, KINDS[kind], job_id)

    @transaction.atomic
    def claim(self, kind: Kind, job_id: str) -> Job | None:
        if kind.shares:
            take_turn(kind.model._meta.label)
            wanted = jobs_waiting(kind.model).filter(pk=job_id).first()
            elsewhere = kind.model._default_manager.filter(
                status=Status.RUNNING, leased_until__gt=timezone.now()
            ).exclude(lease__in=[job.lease for job in self.running()])
            if not wanted or any(kind.shares(wanted) & kind.shares(job) for job in elsewhere):
                return None  # the other worker's sweep finds it
        job = self.taken[job_id] = job_claim(kind.model, job_id)
        return job

    def work(self, kind: Kind, job_id: str) -> None:
        working_on.set({"job": kind.model._meta.label, "job_id": job_id})
        is_queued_again = False
        try:
            with self.claiming:
                job = None if self.stopping.is_set() else self.claim(kind, job_id)
            if job:
                logger.info("Job started.")
                began = time.perf_counter()
                perform(kind, job)
                # Not its error, which may quote people's text.
                ms = round((time.perf_counter() - began) * 1000)
                level = logging.WARNING if job.status == Status.FAILED else logging.INFO
                outcome = "released" if job.is_active else job.status
                logger.log(level, "Job ended.", extra=fields(outcome=outcome, ms=ms))
                is_queued_again = jobs_waiting(kind.model).filter(pk=job_id).exists()
        except Exception:
            logger.exception("Job left for the next sweep.")
        finally:
            self.taken.pop(job_id, None)
            close_old_connections()
        if is_queued_again:  # Its announcement came while it was still taken.
            self.take(kind=kind.model._meta.label, job_id=job_id)
        if self.collector.is_due():
            connection.close()  # SQLite's driver keeps the last values of each statement.
            self.collector.collect()
