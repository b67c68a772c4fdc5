"""What becomes of datasets when people and workspaces go."""

from typing import Any

from django.dispatch import receiver

from datasets.models import Dataset, DatasetUserPermission
from datasets.purging import dataset_purge
from datasets.workspaces.actor import Actor
from datasets.workspaces.models import User, Workspace
from datasets.workspaces.signals import member_leaving, workspace_deleting


@receiver(member_leaving)
def end_grants(workspace: Workspace, user: User, **kwargs: Any) -> None:
    DatasetUserPermission.objects.filter(user=user, content_object__workspace=workspace).delete()


@receiver(workspace_deleting)
def purge_datasets(actor: Actor, workspace: Workspace, **kwargs: Any) -> None:
    for dataset in Dataset.objects.filter(workspace=workspace):
        dataset_purge(actor=actor, dataset=dataset)
