from django.contrib.auth.models import AbstractUser, Group
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from guardian.models import GroupObjectPermissionBase

from common.ids import Identified, IdField
from common.text import MAX_NAME
from datasets.workspaces.actions import Action, Via
from datasets.workspaces.details import details_in_words
from datasets.workspaces.roles import Permission, Role


class User(AbstractUser):
    active_workspace = models.ForeignKey(
        "Workspace", null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )
    # Part of what a session is checked against, so adding 1 ends all of the user's sessions.
    session_epoch = models.PositiveIntegerField(default=0, editable=False)

    def get_session_auth_hash(self) -> str:
        return f"{super().get_session_auth_hash()}.{self.session_epoch}"


class Workspace(Identified):
    name = models.CharField(_("name"), max_length=MAX_NAME)
    created_at = models.DateTimeField(_("created at"), auto_now_add=True)

    class Meta:
        verbose_name = _("workspace")
        verbose_name_plural = _("workspaces")
        ordering = ["name", "id"]
        permissions = [
            (Permission.REVIEW.value, "Can review assigned goldens"),
            (Permission.CONTRIBUTE.value, "Can create datasets, targets, suites and runs"),
            (Permission.MANAGE.value, "Can manage everybody's datasets, targets, suites and runs"),
            (Permission.ADMINISTER.value, "Can invite and remove people"),
            (Permission.OWN.value, "Can make owners and delete the workspace"),
        ]

    def __str__(self) -> str:
        return self.name


class RoleGroup(models.Model):
    """The group that holds one role's permissions on one workspace."""

    workspace = models.ForeignKey(Workspace, on_delete=models.CASCADE, related_name="role_groups")
    role = models.CharField(max_length=8, choices=Role)
    group = models.OneToOneField(Group, on_delete=models.CASCADE)

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "role", name="one_group_per_role")]

    def __str__(self) -> str:
        return self.group.name


class WorkspaceGroupPermission(GroupObjectPermissionBase):
    content_object = models.ForeignKey(
        Workspace, on_delete=models.CASCADE, verbose_name=_("workspace")
    )

    class Meta(GroupObjectPermissionBase.Meta):
        verbose_name = _("role permission")
        verbose_name_plural = _("role permissions")


class Membership(Identified):
    """Who has which role. The services keep the user in that role's group."""

    workspace = models.ForeignKey(
        Workspace, on_delete=models.CASCADE, related_name="memberships", verbose_name=_("workspace")
    )
    user = models.ForeignKey(
        User, on_delete=models.CASCADE, related_name="memberships", verbose_name=_("user")
    )
    role = models.CharField(_("role"), max_length=8, choices=Role)

    class Meta:
        verbose_name = _("membership")
        verbose_name_plural = _("memberships")
        constraints = [models.UniqueConstraint("workspace", "user", name="one_role_per_user")]

    def __str__(self) -> str:
        return f"{self.user} ({self.workspace})"


class Token(Identified):
    user = models.ForeignKey(
        User, on_delete=models.CASCADE, related_name="tokens", verbose_name=_("user")
    )
    workspace = models.ForeignKey(
        Workspace, null=True, blank=True, on_delete=models.CASCADE, verbose_name=_("workspace")
    )
    workspace_only = models.BooleanField(_("workspace only"), default=False)
    read_only = models.BooleanField(_("read-only"), default=False)
    expires_at = models.DateTimeField(_("expires"), null=True, blank=True)
    name = models.CharField(_("name"), max_length=MAX_NAME)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(_("created at"), auto_now_add=True)

    class Meta:
        verbose_name = _("token")
        verbose_name_plural = _("tokens")

    def __str__(self) -> str:
        return self.name

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class Invitation(Identified):
    """A link by which people join a workspace. Only the hash of its secret is stored."""

    workspace = models.ForeignKey(
        Workspace, on_delete=models.CASCADE, related_name="invitations", verbose_name=_("workspace")
    )
    role = models.CharField(_("role"), max_length=8, choices=Role)
    note = models.CharField(_("note"), max_length=MAX_NAME, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    uses_left = models.PositiveSmallIntegerField(_("uses left"))
    created_by = models.ForeignKey(
        User, on_delete=models.CASCADE, related_name="+", verbose_name=_("created by")
    )
    expires_at = models.DateTimeField(_("expires at"))

    class Meta:
        verbose_name = _("invitation")
        verbose_name_plural = _("invitations")

    def __str__(self) -> str:
        return self.note or self.get_role_display()


class AuditEntry(Identified):
    """Holds names and ids rather than foreign keys, so that it outlives what it speaks of."""

    at = models.DateTimeField(_("time"), auto_now_add=True)
    workspace_id = IdField(verbose_name=_("workspace ID"), blank=True)
    actor = models.CharField(_("person"), max_length=150, blank=True)
    via = models.CharField(_("through"), max_length=8, choices=Via)
    token_name = models.CharField(_("token"), max_length=MAX_NAME, blank=True)
    address = models.CharField(_("address"), max_length=64, blank=True)
    # Without `choices`, so that a new kind of action needs no migration.
    action = models.CharField(_("action"), max_length=40)
    subject_id = IdField(verbose_name=_("subject ID"))
    subject = models.CharField(_("subject"), max_length=MAX_NAME)
    details = models.JSONField(_("details"), default=dict)

    class Meta:
        verbose_name = _("audit entry")
        verbose_name_plural = _("audit log")
        indexes = [models.Index("workspace_id", "id", name="audit_by_workspace")]

    def __str__(self) -> str:
        return f"{self.action} {self.subject}"

    @property
    def action_label(self) -> str:
        return str(Action(self.action).label)

    @property
    def details_shown(self) -> list[tuple[str, str]]:
        return details_in_words(self.action, self.details)
