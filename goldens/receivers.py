from typing import Any

from django.dispatch import receiver

from common.steps import delete_in_steps
from datasets.models import Dataset
from datasets.signals import dataset_emptying, dataset_purging
from datasets.workspaces.models import User, Workspace
from datasets.workspaces.signals import member_leaving
from goldens.batches import DISCARDED, batch_discard
from goldens.images import images_release
from goldens.models import Event, Revision, VersionEntry
from goldens.review.models import Assignment, Decision, Outcome


@receiver(dataset_purging)
def end_batches_and_images(dataset: Dataset, **signal: Any) -> None:
    dataset.open_batches.update(touched_at=DISCARDED)  # so that their writers add no more
    images_release(dataset.image_uses.all())


@receiver(dataset_emptying)
def delete_goldens(dataset: Dataset, **signal: Any) -> None:
    for batch in dataset.open_batches.all():
        batch_discard(batch.pk)
    for model in (Assignment, Decision, Outcome):
        delete_in_steps(model.objects.filter(dataset=dataset))
    delete_in_steps(VersionEntry.objects.filter(version__dataset=dataset))
    delete_in_steps(
        dataset.goldens.all(),
        lambda keys: Revision.objects.filter(golden__in=keys),
        lambda keys: Event.objects.filter(golden__in=keys),
    )


@receiver(member_leaving)
def end_assignments(workspace: Workspace, user: User, **signal: Any) -> None:
    Assignment.objects.filter(user=user, dataset__workspace=workspace).delete()
