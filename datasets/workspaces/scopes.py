"""Things that are either one person's alone or a workspace's: datasets, targets and suites."""

from typing import Any, Self, TypeVar

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from common.errors import Invalid
from common.ids import Identified
from datasets.workspaces.actor import Actor
from datasets.workspaces.models import User, Workspace
from datasets.workspaces.roles import Permission

S = TypeVar("S", bound="Scoped")


class Scope(models.TextChoices):
    PERSONAL = "personal", _("Personal")
    WORKSPACE = "workspace", _("Workspace")


def owners_for(actor: Actor) -> list[int]:
    """Whose personal things the actor reaches."""
    return [actor.user.pk] if actor.reaches_personal else []


class ScopedQuerySet(models.QuerySet[S]):
    def within(self, owners: list[int], workspaces: list[str]) -> Self:
        """These people's personal things, and these workspaces' things."""
        return self.filter(Q(workspace=None, owner__in=owners) | Q(workspace__in=workspaces))

    def visible_to(self, actor: Actor) -> Self:
        """All that the actor may open, in any workspace within reach."""
        return self.all() if actor.is_operator else self.within(owners_for(actor), [*actor.grants])

    def listed_for(self, actor: Actor, scope: str = "") -> Self:
        """The actor's own and the active workspace's, or just one of the two."""
        only = _known(scope) if scope else None
        return self.within(
            owners_for(actor) if only != Scope.WORKSPACE else [],
            [actor.workspace_id] if actor.workspace_id and only != Scope.PERSONAL else [],
        )

    def named(self, actor: Actor, **lookup: Any) -> S | None:
        """A name means the active workspace's thing first, and then the actor's own."""
        found = self.listed_for(actor).filter(**lookup)
        return min(found, key=lambda thing: thing.workspace_id is None, default=None)


class Scoped(Identified):
    owner = models.ForeignKey(User, on_delete=models.PROTECT, verbose_name=_("owner"))
    workspace = models.ForeignKey(
        Workspace, null=True, blank=True, on_delete=models.CASCADE, verbose_name=_("workspace")
    )

    class Meta:
        abstract = True

    @property
    def scope(self) -> Scope:
        return Scope.WORKSPACE if self.workspace_id else Scope.PERSONAL

    def is_owned_by(self, actor: Actor) -> bool:
        return actor.is_operator or self.owner_id == actor.user.pk

    def is_managed_by(self, actor: Actor) -> bool:
        return self.is_owned_by(actor) or actor.can(Permission.MANAGE, self.workspace_id)


def home_for(actor: Actor, scope: str) -> str | None:
    """The id of the workspace in which the actor creates a thing; None for a personal one."""
    if _known(scope) == Scope.PERSONAL:
        actor.require_personal()
        return None
    if actor.workspace_id is None:
        raise Invalid(_("There is no active workspace to put it in."), field="scope")
    actor.require(Permission.CONTRIBUTE, actor.workspace_id)
    return actor.workspace_id


def natural_scope(actor: Actor) -> Scope:
    """For a caller that cannot say: the active workspace, if there is one."""
    return Scope.WORKSPACE if actor.workspace_id else Scope.PERSONAL


def _known(scope: str) -> Scope:
    if scope not in Scope.values:
        raise Invalid(_("The scope must be “personal” or “workspace”."), field="scope")
    return Scope(scope)
