"""Performs an import. It is whole or absent: only its last transaction shows anything."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Denied, Refusal
from common.jobs.models import ACTIVE
from common.jobs.registry import every, performs
from common.jobs.services import job_finish, job_held, leased
from common.sql import insert_rows
from datasets.access import require_edit
from datasets.locks import locked
from datasets.selectors import dataset_get
from datasets.workspaces.actor import Actor
from goldens.batches import batch_discard
from goldens.files.choices import Choices
from goldens.files.importer import Importer
from goldens.files.models import Import, RowError, Upload
from goldens.files.previews import signature
from goldens.files.readers import open_table
from goldens.files.report import Outcome, Problem, excerpt
from goldens.files.targets import vocabulary
from goldens.files.uploads import upload_open, uploads_release, uploads_sweep
from goldens.models import OpenBatch

PROGRESS_SECONDS = 0.5
DRY_RUNS_KEPT_FOR = timedelta(days=7)


@performs(Import, threads=2)
def import_perform(job: Import) -> None:
    batch_discard(job.pk)  # What a worker that died may have left.
    if job.errors.exists():
        with leased(job):
            job.errors.all().delete()
    try:
        _import(job)
    except Refusal as refusal:
        where: dict[str, Any] = refusal.details[0] if refusal.details else {}
        problem = Problem(where.get("row"), where.get("column"), refusal.message)
        with leased(job):
            _save_problems(job, [problem])
            job_finish(job, error=_storable(_placed(problem)))
    finally:
        # An active job that is no longer ours has been taken over, and its batch with it.
        is_active = Import.objects.filter(pk=job.pk, status__in=ACTIVE).exists()
        if not is_active or job_held(job).exists():
            batch_discard(job.pk)


def _import(job: Import) -> None:
    if job.created_by is None or not job.created_by.is_active:
        raise Denied(_("The person who started this import can no longer sign in."))
    actor, choices = Actor(job.created_by), Choices(**job.choices)
    dataset = dataset_get(actor, job.dataset_id)
    require_edit(actor, dataset)
    words = vocabulary(dataset, choices.mapping, choices.key)
    with upload_open(job.upload) as file, open_table(file, choices.layout, words) as table:
        importer = Importer(actor, dataset, table, choices, batch_id=job.pk)
        reported = time.monotonic()
        for _pause in importer.read():
            if importer.batch.is_full:
                importer.batch.stage(_progress(job, importer))
            elif time.monotonic() > reported + PROGRESS_SECONDS:
                with _progress(job, importer):
                    pass
            else:
                continue
            reported = time.monotonic()

    error = importer.refusal()
    health = importer.health.summary() if importer.health else {}
    is_landing = not (error or choices.dry_run)
    landing = importer.batch.landing(leased(job), finalized=bool(choices.finalize))
    with landing if is_landing else nullcontext(), leased(job):
        if is_landing:
            # The person's role may have changed while the file was read.
            importer.actor = Actor(job.created_by)
            dataset = dataset_get(importer.actor, dataset.pk)
            with locked(dataset):
                importer.publish(dataset)
        elif not choices.dry_run:
            importer.report.counts.subtract(
                {kind: importer.report.counts[kind] for kind in (Outcome.ADDED, Outcome.UPDATED)}
            )
        _save_problems(job, importer.report.take_problems())
        job_held(job).update(health=health, **_results(importer))
        job_finish(job, error=_storable(error))
    if is_landing:
        uploads_release(Upload.objects.filter(pk=job.upload_id or ""))


@contextmanager
def _progress(job: Import, importer: Importer) -> Iterator[None]:
    with leased(job, rows=importer.rows, progress=min(importer.table.progress(), 0.99)):
        _save_problems(job, importer.report.take_problems())
        yield


def _results(importer: Importer) -> dict[str, Any]:
    table, report = importer.table, importer.report
    return {
        "progress": 1,
        "rows": importer.rows,
        "layout": {"format": table.format, **asdict(table.layout)},
        "mapping": {_storable(c.header): c.as_mapped for c in importer.mapping.columns},
        "signature": signature(importer.dataset, table),
        "examples": report.examples if importer.choices.dry_run else {},
        **{outcome.value: report.counts[outcome] for outcome in Outcome},
    }


def _save_problems(job: Import, problems: list[Problem]) -> None:
    rows = [
        (job.pk, row, column and excerpt(column), _storable(message), outcome)
        for row, column, message, outcome in problems
    ]
    if rows:
        insert_rows(RowError, ("job_id", *Problem._fields), rows)


def _placed(problem: Problem) -> str:
    if problem.row is None:
        return problem.message
    return _("Row %(row)s: %(cause)s") % {"row": problem.row, "cause": problem.message}


def _storable(text: str) -> str:
    return text.replace("\0", "␀")


every(seconds=3600)(uploads_sweep)


@every(seconds=60)
def imports_sweep() -> None:
    """Removes what was staged by an import that ended without its worker, and old dry runs."""
    ended = Import.objects.exclude(status__in=ACTIVE)
    for batch_id in OpenBatch.objects.filter(pk__in=ended.values("pk")).values_list(
        "pk", flat=True
    ):
        batch_discard(batch_id)
    ended.filter(dry_run=True, created_at__lt=timezone.now() - DRY_RUNS_KEPT_FOR).delete()
