from datetime import datetime
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.ids import Identified
from common.jobs.models import Job, Status
from common.text import MAX_NAME
from datasets.models import Dataset
from datasets.workspaces.models import User


class Channel(models.TextChoices):
    WEBHOOK = "webhook", _("Webhook")
    SLACK = "slack", _("Slack")
    EMAIL = "email", _("Mail")


class Event(models.TextChoices):
    """A run that fits several is announced once, as the first of them."""

    WORSE = "worse", _("Worse runs")
    FAILED = "failed", _("Failed runs")
    ENDED = "ended", _("Every run")


TEST = "test"


class Alert(Identified):
    dataset = models.ForeignKey(
        Dataset, on_delete=models.CASCADE, related_name="alerts", verbose_name=_("dataset")
    )
    name = models.CharField(_("name"), max_length=MAX_NAME, blank=True)
    channel = models.CharField(_("channel"), max_length=7, choices=Channel)
    events = models.JSONField(_("events"), default=list)
    scheduled_only = models.BooleanField(_("scheduled only"), default=False)
    enabled = models.BooleanField(_("enabled"), default=True)
    problem = models.TextField(_("problem"), blank=True)  # why it paused itself

    recipients = models.JSONField(_("recipients"), default=list)
    # Whoever knows a chat's URL can post to it, so only its host is kept in the clear.
    host = models.TextField(_("host"), blank=True)
    sealed = models.TextField(blank=True, editable=False)  # an encrypted `Endpoint`

    # Who last chose where it goes. It stops when they lose that right, and speaks their language.
    set_by = models.ForeignKey(
        User, null=True, on_delete=models.SET_NULL, related_name="+", verbose_name=_("set by")
    )
    language = models.CharField(_("language"), max_length=8, default="en")
    created_at = models.DateTimeField(_("created at"), default=timezone.now)

    class Meta:
        verbose_name = _("alert")
        verbose_name_plural = _("alerts")

    def __str__(self) -> str:
        return self.name or self.destination

    @property
    def workspace_id(self) -> str | None:
        return self.dataset.workspace_id

    @property
    def destination(self) -> str:
        return self.host or ", ".join(self.recipients)


class Delivery(Job):
    """One message to one alert's destination, with every attempt to get it there."""

    alert = models.ForeignKey(
        Alert, on_delete=models.CASCADE, related_name="deliveries", verbose_name=_("alert")
    )
    # Empty until a worker has the verdict, and so knows whether there is anything to send.
    event = models.CharField(_("event"), max_length=6, blank=True)
    # Fixed before the first attempt, so that every attempt says the same. See `notices`.
    notice = models.JSONField(_("notice"))
    attempts = models.JSONField(_("attempts"), default=list)  # [{"at", "http_status", "error"}]
    retries_used = models.PositiveSmallIntegerField(_("retries used"), default=0)
    reached = models.JSONField(
        _("reached"), default=list
    )  # mail addresses, which a retry leaves out
    allowable = models.TextField(
        _("address to allow"), blank=True
    )  # the private host that the last attempt was refused

    class Meta:
        verbose_name = _("delivery")
        verbose_name_plural = _("deliveries")

    def __str__(self) -> str:
        return self.pk

    @property
    def next_attempt_at(self) -> datetime | None:
        return self.leased_until if self.status == Status.PENDING else None

    @property
    def dated_attempts(self) -> list[dict[str, Any]]:
        return [each | {"at": datetime.fromisoformat(each["at"])} for each in self.attempts]
