from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from common.jobs.models import Job
from datasets.models import Dataset
from evalruns.models import Run
from evalruns.suites.models import Suite


class Baseline(models.Model):
    """The run that a suite's other runs of the dataset are compared with."""

    dataset = models.ForeignKey(
        Dataset, on_delete=models.CASCADE, related_name="baselines", verbose_name=_("dataset")
    )
    suite = models.ForeignKey(
        Suite, on_delete=models.CASCADE, related_name="baselines", verbose_name=_("suite")
    )
    run = models.OneToOneField(
        Run, on_delete=models.CASCADE, related_name="pin", verbose_name=_("run")
    )
    pinned_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        null=True,
        on_delete=models.SET_NULL,
        related_name="+",
        verbose_name=_("pinned by"),
    )
    pinned_at = models.DateTimeField(_("pinned at"), auto_now=True)

    class Meta:
        verbose_name = _("baseline")
        verbose_name_plural = _("baselines")
        constraints = [models.UniqueConstraint("dataset", "suite", name="one_baseline")]

    def __str__(self) -> str:
        return self.run_id


class Group(models.TextChoices):
    """The lists of goldens that a comparison has."""

    BROKE = "broke", _("Broke")
    FIXED = "fixed", _("Fixed")
    MUST_PASS_FAILED = "must_pass_failed", _("Must pass, but did not")
    UNSTABLE = "unstable", _("Unstable")
    ADDED = "added", _("Added")
    REMOVED = "removed", _("Removed")
    EDITED = "edited", _("Edited")
    METRICS_CHANGED = "metrics_changed", _("Scored differently")
    ERRORED = "errored", _("Errored")
    SKIPPED = "skipped", _("Skipped")
    UNFINISHED = "unfinished", _("Unfinished")


EXCLUSIONS = list(Group)[list(Group).index(Group.ADDED) :]


class Pairing(models.Model):
    """What pairing two ended runs found. It can always be worked out again."""

    # Names both runs as they were, so a pairing from before a retry is never found.
    key = models.CharField(primary_key=True, max_length=200)
    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="+")
    baseline = models.ForeignKey(Run, null=True, on_delete=models.CASCADE, related_name="+")
    figures = models.TextField()  # JSON: `Figures`

    def __str__(self) -> str:
        return self.key


class Members(models.Model):
    """The goldens of a group. One value holds them all, so that writing 100,000 takes a moment."""

    pairing = models.ForeignKey(Pairing, on_delete=models.CASCADE, db_index=False)
    group = models.CharField(max_length=16, choices=Group)
    within = models.TextField(blank=True)  # the key of a slice or a metric
    count = models.PositiveIntegerField()
    entries = models.BinaryField()  # see `entries`

    class Meta:
        constraints = [models.UniqueConstraint("pairing", "group", "within", name="one_list")]

    def __str__(self) -> str:
        return f"{self.group} {self.within}"


class VerdictRefresh(Job):
    """Has a worker pair a dataset's last run before anybody asks. Done, it leaves no row."""

    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, related_name="+")

    class Meta:
        verbose_name = _("verdict refresh")
