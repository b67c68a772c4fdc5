from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.ids import Identified


class Status(models.TextChoices):
    PENDING = "pending", _("Waiting")
    RUNNING = "running", _("Running")
    SUCCEEDED = "succeeded", _("Finished")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


ACTIVE = [Status.PENDING, Status.RUNNING]


class Job(Identified):
    """Work for a worker. This row is the truth: the queue only says that there is something to do.

    A worker holds a running job by a short lease. When the worker dies the lease runs out and the
    job is performed again, so performing must be safe to repeat.
    """

    status = models.CharField(
        _("status"), max_length=9, choices=Status, default=Status.PENDING, db_index=True
    )
    error = models.TextField(_("error"), blank=True)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        null=True,
        on_delete=models.SET_NULL,
        related_name="+",
        verbose_name=_("created by"),
    )
    created_at = models.DateTimeField(_("created at"), default=timezone.now)
    started_at = models.DateTimeField(_("started at"), null=True, blank=True)
    finished_at = models.DateTimeField(_("finished at"), null=True, blank=True)
    # Messages that a job stores are for the person who started it.
    language = models.CharField(max_length=8, default="en", editable=False)
    lease = models.CharField(max_length=32, blank=True, editable=False)
    leased_until = models.DateTimeField(_("leased until"), null=True, editable=False)

    class Meta:
        abstract = True

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE

    def status_changed(self) -> None:
        """Called inside the transaction that starts, ends or cancels the job."""
