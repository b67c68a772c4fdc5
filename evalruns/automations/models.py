from django.db import models
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _

from common.ids import Identified
from datasets.models import Dataset
from datasets.workspaces.models import User
from evalruns.automations.timing import Timing
from evalruns.models import Run
from evalruns.suites.models import Suite


class Schedule(Identified):
    dataset = models.ForeignKey(
        Dataset, on_delete=models.CASCADE, related_name="schedules", verbose_name=_("dataset")
    )
    suite = models.ForeignKey(
        Suite, on_delete=models.RESTRICT, related_name="schedules", verbose_name=_("suite")
    )
    choices = models.JSONField(_("choices"), default=dict)  # see `evalruns.choices`
    # Its runs are this person's, and its messages are in their language.
    created_by = models.ForeignKey(
        User, null=True, on_delete=models.SET_NULL, related_name="+", verbose_name=_("created by")
    )
    language = models.CharField(_("language"), max_length=8, default="en")
    created_at = models.DateTimeField(_("created at"), default=now)

    every_minutes = models.PositiveIntegerField(_("every minutes"), null=True)
    cron = models.CharField(max_length=200, blank=True)
    timezone = models.CharField(_("time zone"), max_length=64, default="UTC")
    counted_from = models.DateTimeField(
        _("counted from"), default=now
    )  # intervals keep step with this
    next_run_at = models.DateTimeField(_("next run"), null=True, db_index=True)  # None: paused
    planned_at = models.DateTimeField(
        _("planned at"), default=now
    )  # when `next_run_at` was worked out

    last_run = models.ForeignKey(
        Run, null=True, on_delete=models.SET_NULL, related_name="+", verbose_name=_("last run")
    )
    # Why it last could not run. Its next run clears this.
    problem = models.TextField(_("problem"), blank=True)
    problem_at = models.DateTimeField(_("problem at"), null=True)

    class Meta:
        verbose_name = _("schedule")
        verbose_name_plural = _("schedules")

    def __str__(self) -> str:
        return f"{self.suite}: {self.timing}"

    @property
    def enabled(self) -> bool:
        return self.next_run_at is not None

    @property
    def timing(self) -> Timing:
        return Timing(self.every_minutes, self.cron, self.timezone)
