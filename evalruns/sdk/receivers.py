"""What no cascade reaches."""

from typing import Any

from django.db.models.signals import pre_delete
from django.dispatch import receiver

from datasets.models import Dataset
from datasets.signals import dataset_purging
from evalruns.models import Run
from evalruns.sdk.suites import implicit_suites
from goldens.images import images_release
from goldens.models import ImageUse


@receiver(dataset_purging)
def purge_implicit_suites(dataset: Dataset, **signal: Any) -> None:
    implicit_suites(dataset).delete()


@receiver(pre_delete, sender=Run)
def purge_upload(instance: Run, **signal: Any) -> None:
    if instance.is_upload:
        images_release(ImageUse.objects.filter(run_id=instance.pk))
