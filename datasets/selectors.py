from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from common.errors import Invalid, NotFound
from common.prepared import Prepared
from common.text import fold
from datasets.models import EDIT, Dataset, Kind
from datasets.workspaces.actor import Actor
from datasets.workspaces.models import User
from datasets.workspaces.roles import Role
from datasets.workspaces.scopes import owners_for

WITHIN = Prepared(lambda key, *reach: Dataset.objects.within(*reach).filter(pk=key))


def dataset_list(
    actor: Actor,
    *,
    search: str = "",
    scope: str = "",
    kind: str = "",
    alias: str = "",
    trashed: bool = False,
) -> QuerySet[Dataset]:
    """Newest first."""
    datasets = Dataset.objects.listed_for(actor, scope)
    datasets = datasets.filter(deleted_at__isnull=not trashed, purged_at=None)
    if search:
        datasets = datasets.filter(folded__has=fold(search))
    if kind:
        datasets = datasets.filter(kind=known_kind(kind))
    if alias:
        found = datasets.named(actor, alias=alias)
        datasets = datasets.filter(pk=found and found.pk)
    return datasets.select_related("owner").order_by("-id")


def dataset_get(actor: Actor, dataset_id: str, *, in_trash_too: bool = False) -> Dataset:
    if actor.is_operator:
        dataset = Dataset.objects.filter(pk=dataset_id).first()
    else:
        dataset = WITHIN.first(dataset_id, owners_for(actor), [*actor.grants])
    if dataset is None or dataset.purged_at or (dataset.deleted_at and not in_trash_too):
        raise NotFound
    return dataset


def known_kind(kind: str) -> Kind:
    if kind not in Kind.values:
        raise Invalid(_("The kind must be “single_turn” or “multi_turn”."), field="kind")
    return Kind(kind)


def dataset_editors(dataset: Dataset) -> QuerySet[User]:
    grants = dataset.grants.filter(permission__codename=EDIT)
    return User.objects.filter(pk__in=grants.values("user")).order_by("username")


def dataset_people(dataset: Dataset, *, least: Role = Role.VIEWER) -> QuerySet[User]:
    """Those who can see the dataset and have at least this role. Its owner always counts."""
    roles = Role.values[Role.values.index(least) :]
    members = User.objects.filter(
        memberships__workspace=dataset.workspace_id or "", memberships__role__in=roles
    )
    people = User.objects.filter(pk__in=members) | User.objects.filter(pk=dataset.owner_id)
    return people.filter(is_active=True).order_by("username")


def people_named(
    dataset: Dataset, usernames: Iterable[str], *, field: str, least: Role = Role.VIEWER
) -> list[User]:
    """In the order given, each once."""
    wanted = list(dict.fromkeys(usernames))
    people = {user.username: user for user in dataset_people(dataset, least=least)}
    for name in wanted:
        if name in people:
            continue
        if dataset.workspace_id is None:
            raise Invalid(_("A personal dataset is its owner's alone."), field=field)
        message = _("“%(name)s” is not in this workspace as “%(role)s” or in a higher role.")
        raise Invalid(message % {"name": name, "role": least.label}, field=field)
    return [people[name] for name in wanted]
