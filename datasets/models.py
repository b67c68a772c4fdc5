from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from guardian.models import UserObjectPermissionBase

from common.ids import IdField
from common.jobs.models import Status
from common.text import MAX_NAME
from datasets.workspaces.scopes import Scoped, ScopedQuerySet

EDIT = "edit_goldens"


class Kind(models.TextChoices):
    SINGLE_TURN = "single_turn", _("Single-turn")
    MULTI_TURN = "multi_turn", _("Multi-turn")


class Dataset(Scoped):
    name = models.CharField(_("name"), max_length=MAX_NAME)
    alias = models.CharField(_("alias"), max_length=MAX_NAME)
    description = models.TextField(_("description"), blank=True)
    folded = models.TextField(editable=False)  # the name and description, for search
    kind = models.CharField(_("kind"), max_length=11, choices=Kind, default=Kind.SINGLE_TURN)
    # Custom columns, in order: [{"id", "name"}]. Revisions hold their values by id.
    columns = models.JSONField(default=list, editable=False)
    removed_column_ids = models.JSONField(default=list, editable=False)
    # The rules that `goldens.health.rules` enforces.
    requires_answer = models.BooleanField(default=False, editable=False)
    refuses_duplicates = models.BooleanField(default=False, editable=False)
    total_cases = models.PositiveIntegerField(default=0, editable=False)
    # How many times a golden has been added, changed, finalized or deleted.
    changes = models.PositiveBigIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(_("created at"), auto_now_add=True)
    updated_at = models.DateTimeField(_("updated at"), default=timezone.now, editable=False)
    deleted_at = models.DateTimeField(_("deleted at"), null=True, editable=False)
    purged_at = models.DateTimeField(null=True, editable=False)  # see `purging`

    objects = ScopedQuerySet["Dataset"].as_manager()

    class Meta:
        verbose_name = _("dataset")
        verbose_name_plural = _("datasets")
        permissions = [(EDIT, "Can add, edit, delete, assign and unfinalize goldens")]
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "alias"],
                condition=models.Q(deleted_at=None),
                name="alias_unique_in_workspace",
            ),
            models.UniqueConstraint(
                fields=["owner", "alias"],
                condition=models.Q(deleted_at=None, workspace=None),
                name="alias_unique_among_personal",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def has_rules(self) -> bool:
        return self.requires_answer or self.refuses_duplicates

    @property
    def custom_columns(self) -> list[str]:
        return [column["name"] for column in self.columns]


class DatasetUserPermission(UserObjectPermissionBase):
    """Names a dataset's editors."""

    content_object = models.ForeignKey(
        Dataset, on_delete=models.CASCADE, related_name="grants", verbose_name=_("dataset")
    )

    class Meta(UserObjectPermissionBase.Meta):
        verbose_name = _("editor permission")
        verbose_name_plural = _("editor permissions")


class Hold(models.Model):
    """A pending or running run uses the dataset. The run removes this row as it ends."""

    run_id = IdField(verbose_name=_("run ID"), primary_key=True)
    dataset = models.ForeignKey(Dataset, on_delete=models.PROTECT, related_name="holds")
    status = models.CharField(_("status"), max_length=9, choices=Status, default=Status.PENDING)
    locks_goldens = models.BooleanField(_("locks goldens"))

    class Meta:
        ordering = ["run_id"]

    def __str__(self) -> str:
        return self.run_id
