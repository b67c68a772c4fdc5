from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from datasets.workspaces import services
from datasets.workspaces.admin.base import (
    NoAdding,
    NoChanging,
    ReadOnly,
    ServiceAdmin,
    list_link,
    operator,
)
from datasets.workspaces.invitations import invitation_revoke
from datasets.workspaces.models import Invitation, Membership, Workspace, WorkspaceGroupPermission


@admin.register(Workspace)
class WorkspaceAdmin(ServiceAdmin[Workspace]):
    list_display = ["name", "id", "members", "datasets", "created_at"]
    search_fields = ["name", "=id"]
    ordering = ["name", "id"]
    fields = ["name"]
    actions = ["repair"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Workspace]:
        return super().get_queryset(request).annotate(member_count=Count("memberships"))

    @admin.display(description=_("Members"))
    def members(self, workspace: Any) -> str:
        return list_link(workspace.member_count, "workspaces_membership", workspace=workspace.pk)

    @admin.display(description=_("Datasets"))
    def datasets(self, workspace: Workspace) -> str:
        return list_link(_("Datasets"), "datasets_dataset", workspace=workspace.pk)

    def save_model(self, request: HttpRequest, obj: Workspace, form: Any, change: bool) -> None:
        if change:
            services.workspace_rename(actor=operator(request), workspace=obj, name=obj.name)
        else:
            obj.pk = services.workspace_make(name=obj.name).pk

    def delete_model(self, request: HttpRequest, obj: Workspace) -> None:
        services.workspace_delete(actor=operator(request), workspace=obj)

    def describe_deletion(self, thing: Workspace) -> str:
        return _("%(name)s, with all of its datasets, runs, targets and suites") % {"name": thing}

    @admin.action(description=_("Rebuild permissions from memberships"), permissions=["change"])
    def repair(self, request: HttpRequest, queryset: QuerySet[Workspace]) -> None:
        for workspace in queryset:
            services.workspace_build_roles(workspace=workspace)
        self.message_user(request, _("The permissions now follow the memberships."))


@admin.register(Membership)
class MembershipAdmin(ServiceAdmin[Membership]):
    list_display = fields = ("user", "workspace", "role")
    list_filter = ["role", "workspace"]
    list_select_related = autocomplete_fields = ["user", "workspace"]
    search_fields = ["user__username", "workspace__name"]

    def get_readonly_fields(self, request: HttpRequest, obj: Membership | None = None) -> list[str]:
        return ["user", "workspace"] if obj else []

    def save_model(self, request: HttpRequest, obj: Membership, form: Any, change: bool) -> None:
        if change:
            services.member_set_role(actor=operator(request), membership=obj, role=obj.role)
        else:
            obj.pk = services.role_give(
                actor=operator(request), workspace=obj.workspace, user=obj.user, role=obj.role
            ).pk

    def delete_model(self, request: HttpRequest, obj: Membership) -> None:
        services.member_remove(actor=operator(request), membership=obj)


@admin.register(WorkspaceGroupPermission)
class RolePermissionAdmin(ReadOnly, ServiceAdmin[WorkspaceGroupPermission]):
    """What guardian holds for each role. It follows from the roles, so it is only shown."""

    list_display = fields = ("content_object", "role", "allows")
    list_filter = ["group__rolegroup__role", "content_object"]
    list_select_related = ["content_object", "group__rolegroup", "permission"]
    search_fields = ["group__user__username", "content_object__name"]

    @admin.display(description=_("Role"))
    def role(self, grant: WorkspaceGroupPermission) -> str:
        return grant.group.rolegroup.get_role_display()

    @admin.display(description=_("Permission"))
    def allows(self, grant: WorkspaceGroupPermission) -> str:
        return grant.permission.name


@admin.register(Invitation)
class InvitationAdmin(NoAdding, NoChanging, ServiceAdmin[Invitation]):
    list_display = fields = ("workspace", "role", "note", "created_by", "uses_left", "expires_at")
    list_filter = ["role", "workspace"]
    list_select_related = ["workspace", "created_by"]
    search_fields = ["note", "created_by__username"]

    def delete_model(self, request: HttpRequest, obj: Invitation) -> None:
        invitation_revoke(actor=operator(request), invitation=obj)
