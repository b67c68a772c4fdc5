import gc
import logging
import os
import signal
import sys
import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from common.garbage import settle
from common.jobs.worker import Worker
from config.heartbeats import sign_off
from config.startup import prepare

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Run a worker: imports, runs and schedules."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--until-stdin-closes", action="store_true", help=SUPPRESS)

    def handle(self, *, until_stdin_closes: bool, **options: Any) -> None:
        if not until_stdin_closes:  # `serve` has done it for its child
            prepare()
        worker = Worker()
        settle()
        # Jobs make many short-lived objects, and collecting often would stall a run.
        gc.set_threshold(10_000)

        def follow_stdin() -> None:
            for _nudge in sys.stdin:
                worker.nudged.set()
            worker.stopping.set()

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: worker.stopping.set())
        if until_stdin_closes:
            threading.Thread(target=follow_stdin, daemon=True).start()
        try:
            worker.run()
            sign_off()
        except Exception:
            logger.exception("The worker could not sign off. Its leases will run out.")
            os._exit(1)
        os._exit(0)  # without waiting for the jobs' threads: their jobs have been handed back
