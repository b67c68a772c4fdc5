"""A new job does not wait for the worker's next look at the queue."""

import io

import pytest

from common.jobs import worker as workers
from common.jobs.queue import huey, job_announced, job_queued, wake_a_worker
from config.serving import WorkerChild


@pytest.fixture
def child(db, monkeypatch):
    """It is never started, and no worker of another test listens."""
    for signal in job_queued, job_announced:
        monkeypatch.setattr(signal, "receivers", [])
    huey.flush()
    child = WorkerChild()
    child._pipe = io.BytesIO()
    return child


def test_the_server_nudges_its_worker_once_the_job_is_in_the_queue(child):
    waiting = []
    job_queued.connect(lambda **signal: waiting.append(huey.pending_count()), weak=False)
    wake_a_worker("files.Import", "1")
    assert (child._pipe.getvalue(), waiting) == (b"\n", [1])


def test_a_worker_that_has_just_ended_costs_no_job(child):
    child._pipe.close()
    wake_a_worker("files.Import", "1")
    assert huey.pending_count() == 1


def test_a_nudged_worker_takes_the_job_and_waits_for_the_next_nudge(child, monkeypatch):
    taken = []
    monkeypatch.setattr(workers.Worker, "take", lambda self, **job: taken.append(job["job_id"]))
    worker = workers.Worker()
    wake_a_worker("files.Import", "1")
    worker.nudged.set()
    worker.listen()
    assert (taken, worker.nudged.is_set()) == (["1"], False)
