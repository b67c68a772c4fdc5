from typing import Any

from django.dispatch import receiver

from common.jobs.models import ACTIVE
from common.steps import delete_in_steps
from datasets.models import Dataset
from datasets.signals import dataset_emptying, dataset_purging
from goldens.health.models import Check, Finding, Fingerprint, Subject


@receiver(dataset_purging)
def purge_erasures(dataset: Dataset, **signal: Any) -> None:
    """One that has not ended still has the database's files to clear, and goes when it ends."""
    dataset.erasures.filter(status__in=ACTIVE).update(dataset=None)
    dataset.erasures.all().delete()


@receiver(dataset_purging)
def end_check(dataset: Dataset, **signal: Any) -> None:
    Check.objects.filter(dataset=dataset).delete()


@receiver(dataset_emptying)
def delete_findings(dataset: Dataset, **signal: Any) -> None:
    for model in (Subject, Finding, Fingerprint):
        delete_in_steps(model.objects.filter(dataset=dataset))
