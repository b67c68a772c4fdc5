"""Every change to a dataset or its goldens happens under the dataset's lock."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Conflict, NotFound
from common.prepared import Prepared
from common.sql import execute
from datasets.models import Dataset, Hold

FOR_UPDATE = Prepared(lambda key: Dataset.objects.select_for_update().filter(pk=key))
HOLDS = Prepared(
    lambda key: Hold.objects.filter(dataset=key).values_list("run_id", "locks_goldens")
)
NOTE = "UPDATE datasets_dataset SET changes = %s, total_cases = %s, updated_at = %s WHERE id = %s"


@contextmanager
def locked(dataset: Dataset, *, in_trash_too: bool = False) -> Iterator[None]:
    """A transaction in which `dataset` is up to date and nobody else changes it."""
    with transaction.atomic():
        fresh = FOR_UPDATE.first(dataset.pk)
        if fresh is None or fresh.purged_at or (fresh.deleted_at and not in_trash_too):
            raise NotFound
        for field in Dataset._meta.fields:
            setattr(dataset, field.attname, getattr(fresh, field.attname))
        yield


def require_no_run(dataset: Dataset, *, only_locking: bool = False) -> None:
    for run_id, locks_goldens in HOLDS.rows(dataset.pk):
        if locks_goldens or not only_locking:
            message = _("The run %(run)s is using this dataset. Wait for it to end, or cancel it.")
            raise Conflict(message % {"run": run_id})


def require_no_locking_run(dataset: Dataset) -> None:
    require_no_run(dataset, only_locking=True)


def note_changes(dataset: Dataset, changes: int, *, added: int = 0) -> None:
    """Call this under the lock, in the transaction that changed the goldens."""
    if changes:
        dataset.changes += changes
        dataset.total_cases += added
        dataset.updated_at = timezone.now()
        now = connection.ops.adapt_datetimefield_value(dataset.updated_at)
        execute(NOTE, [dataset.changes, dataset.total_cases, now, dataset.pk])
