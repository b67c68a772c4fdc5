"""Deleting a dataset for good. It is out of reach at once, and then its rows go in short steps."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from datasets.access import require_manage
from datasets.locks import locked, require_no_run
from datasets.models import Dataset
from datasets.signals import dataset_emptying, dataset_purging
from datasets.workspaces.actions import Action
from datasets.workspaces.actor import Actor
from datasets.workspaces.audit import audit_record

ABANDONED_AFTER = timedelta(minutes=10)


def dataset_purge(*, actor: Actor, dataset: Dataset) -> None:
    """With all that the other apps keep for it."""
    with locked(dataset, in_trash_too=True):
        require_manage(actor, dataset)
        require_no_run(dataset)
        audit_record(actor=actor, action=Action.DELETED, subject=dataset, kind="dataset")
        dataset_purging.send(Dataset, dataset=dataset)
        now = timezone.now()
        # Out of its workspace, which may be about to go too.
        Dataset.objects.filter(pk=dataset.pk).update(deleted_at=now, purged_at=now, workspace=None)
        transaction.on_commit(lambda: _remove(dataset))


def purges_finish() -> None:
    """Those whose process died on the way."""
    for dataset in Dataset.objects.filter(purged_at__lt=timezone.now() - ABANDONED_AFTER):
        _remove(dataset)


def _remove(dataset: Dataset) -> None:
    dataset_emptying.send(Dataset, dataset=dataset)
    Dataset.objects.filter(pk=dataset.pk).delete()
