from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.ids import Identified
from common.jobs.models import Job
from common.text import MAX_NAME
from datasets.models import Dataset


class Upload(Identified):
    """A file that waits to be imported: a large one is sent once for any number of tries."""

    dataset = models.ForeignKey(
        Dataset, on_delete=models.CASCADE, related_name="uploads", verbose_name=_("dataset")
    )
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        null=True,
        on_delete=models.SET_NULL,
        related_name="+",
        verbose_name=_("created by"),
    )
    created_at = models.DateTimeField(_("created at"), default=timezone.now)
    name = models.CharField(_("name"), max_length=MAX_NAME)
    size = models.PositiveBigIntegerField(_("size"))

    class Meta:
        verbose_name = _("upload")
        verbose_name_plural = _("uploads")

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> str:
        return f"uploads/{self.pk}"


class Import(Job):
    """Its id is also the batch id of the revisions that it writes."""

    dataset = models.ForeignKey(
        Dataset, on_delete=models.CASCADE, related_name="imports", verbose_name=_("dataset")
    )
    upload = models.ForeignKey(
        Upload,
        null=True,
        on_delete=models.SET_NULL,
        related_name="imports",
        verbose_name=_("upload"),
    )
    file_name = models.CharField(_("file"), max_length=MAX_NAME)
    choices = models.JSONField(_("choices"))  # see `choices`
    dry_run = models.BooleanField(_("dry run"), default=False)

    # What was chosen or worked out.
    layout = models.JSONField(_("layout"), default=dict)
    mapping = models.JSONField(_("mapping"), default=dict)
    signature = models.CharField(max_length=64, blank=True, db_index=True)  # of the headers

    progress = models.FloatField(_("progress"), default=0)
    rows = models.PositiveIntegerField(_("rows"), default=0)
    # One for each `report.Outcome`.
    added = models.PositiveIntegerField(_("new"), default=0)
    updated = models.PositiveIntegerField(_("changed"), default=0)
    unchanged = models.PositiveIntegerField(_("unchanged"), default=0)
    duplicates = models.PositiveIntegerField(_("duplicates"), default=0)
    locked = models.PositiveIntegerField(_("finalized"), default=0)
    stale = models.PositiveIntegerField(_("changed since the export"), default=0)
    invalid = models.PositiveIntegerField(_("rows with errors"), default=0)
    examples = models.JSONField(default=dict)
    health = models.JSONField(
        _("health"), default=dict
    )  # of a dry run: see `goldens.health.previews`

    class Meta:
        verbose_name = _("import")
        verbose_name_plural = _("imports")

    def __str__(self) -> str:
        return self.file_name


class RowError(models.Model):
    """Why a row was not imported, or with no row, why the file was not."""

    job = models.ForeignKey(
        Import, on_delete=models.CASCADE, related_name="errors", verbose_name=_("import")
    )
    row = models.PositiveBigIntegerField(_("row"), null=True)
    column = models.TextField(_("column"), null=True)  # noqa: DJ001
    message = models.TextField(_("message"))
    outcome = models.CharField(_("outcome"), max_length=10)

    class Meta:
        verbose_name = _("row error")
        verbose_name_plural = _("row errors")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.message
