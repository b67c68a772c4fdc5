from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from guardian.shortcuts import assign_perm

from common.errors import Invalid
from common.text import clean_name, clean_text, fold
from datasets.access import require_edit, require_manage, require_own
from datasets.aliases import alias_checked, alias_free
from datasets.locks import locked, require_no_run
from datasets.models import EDIT, Dataset, Kind
from datasets.selectors import known_kind, people_named
from datasets.workspaces.actions import Action
from datasets.workspaces.actor import Actor
from datasets.workspaces.audit import audit_record
from datasets.workspaces.roles import Role
from datasets.workspaces.scopes import home_for

MAX_DESCRIPTION = 100_000


@transaction.atomic
def dataset_create(
    *,
    actor: Actor,
    name: str,
    scope: str,
    description: str | None = "",
    kind: str = Kind.SINGLE_TURN,
    editors: Iterable[str] = (),
) -> Dataset:
    dataset = Dataset(owner=actor.user, workspace_id=home_for(actor, scope), kind=known_kind(kind))
    _describe(dataset, name, description or "")
    dataset.alias = alias_free(dataset, dataset.name)
    dataset.save()
    if editors:
        dataset_set_editors(actor=actor, dataset=dataset, usernames=editors)
    return dataset


def dataset_update(
    *,
    actor: Actor,
    dataset: Dataset,
    name: str | None = None,
    description: str | None = None,
    alias: str | None = None,
) -> Dataset:
    with locked(dataset):
        require_edit(actor, dataset)
        _describe(
            dataset,
            dataset.name if name is None else name,
            dataset.description if description is None else description,
        )
        if alias is not None:
            dataset.alias = alias_checked(dataset, alias)
        dataset.save()
    return dataset


def _describe(dataset: Dataset, name: str, description: str) -> None:
    dataset.name = clean_name(name)
    dataset.description = clean_text(description, field="description", limit=MAX_DESCRIPTION)
    dataset.folded = fold(f"{dataset.name}\n{dataset.description}")
    dataset.updated_at = timezone.now()


def dataset_set_editors(*, actor: Actor, dataset: Dataset, usernames: Iterable[str]) -> None:
    with locked(dataset):
        require_own(actor, dataset)
        editors = people_named(dataset, usernames, field="usernames")
        before = _editors(dataset)
        dataset.grants.all().delete()
        for editor in editors:
            if editor.pk != dataset.owner_id:
                assign_perm(EDIT, editor, dataset)
        if (after := _editors(dataset)) != before:
            audit_record(
                actor=actor,
                action=Action.EDITORS_CHANGED,
                subject=dataset,
                before=before,
                editors=after,
            )


def _editors(dataset: Dataset) -> list[str]:
    return sorted(dataset.grants.values_list("user__username", flat=True))


def dataset_transfer(*, actor: Actor, dataset: Dataset, username: str) -> Dataset:
    with locked(dataset):
        require_manage(actor, dataset)
        if dataset.workspace_id is None:
            message = _("A personal dataset cannot change hands. Duplicate it into a workspace.")
            raise Invalid(message, field="username")
        before = dataset.owner.username
        # A superuser manages every workspace without being one of its members.
        if username == actor.user.username:
            dataset.owner = actor.user
        else:
            [dataset.owner] = people_named(dataset, [username], field="username", least=Role.MEMBER)
        dataset.grants.filter(user=dataset.owner).delete()
        dataset.save(update_fields=["owner"])
        audit_record(
            actor=actor,
            action=Action.TRANSFERRED,
            subject=dataset,
            before=before,
            owner=dataset.owner.username,
        )
    return dataset


def dataset_trash(*, actor: Actor, dataset: Dataset) -> None:
    with locked(dataset):
        require_manage(actor, dataset)
        require_no_run(dataset)
        dataset.deleted_at = timezone.now()
        dataset.save(update_fields=["deleted_at"])
        audit_record(actor=actor, action=Action.TRASHED, subject=dataset)


def dataset_restore(*, actor: Actor, dataset: Dataset) -> Dataset:
    with locked(dataset, in_trash_too=True):
        require_manage(actor, dataset)
        dataset.deleted_at = None
        dataset.alias = alias_free(dataset, dataset.alias)
        dataset.save(update_fields=["deleted_at", "alias"])
        audit_record(actor=actor, action=Action.RESTORED, subject=dataset)
    return dataset
