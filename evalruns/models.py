"""A run lists its results from the start, so it resumes after a crash and shows goldens as they
were. Counting, paging and pairing read the narrow `Result`; the text is in `Detail`."""

from functools import cached_property

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from common.ids import IdField
from common.jobs.models import Job
from common.text import MAX_NAME
from datasets.models import Dataset, Hold
from datasets.workspaces.models import Workspace
from evalruns.signals import run_ended
from evalruns.suites.models import Suite
from evalruns.suites.plans import Plan
from goldens.models import Golden, Revision, bulk_link
from goldens.tags import NO_TAGS


class Origin(models.TextChoices):
    MANUAL = "manual", _("On demand")
    TRIAL = "trial", _("Trial")
    SCHEDULE = "schedule", _("Scheduled")
    RESCORE = "rescore", _("Scored again")
    UPLOAD = "upload", _("Uploaded")


# Runs that do not tell how the app did at their time.
NOT_MEASURING = (Origin.TRIAL, Origin.RESCORE)


class Run(Job):
    dataset = models.ForeignKey(
        Dataset,
        null=True,
        on_delete=models.CASCADE,
        related_name="runs",
        db_index=False,
        verbose_name=_("dataset"),
    )
    # Where an uploaded run with no dataset belongs. With neither, it is its creator's alone.
    workspace = models.ForeignKey(Workspace, null=True, on_delete=models.CASCADE, related_name="+")
    suite = models.ForeignKey(
        Suite, null=True, on_delete=models.SET_NULL, related_name="runs", verbose_name=_("suite")
    )
    origin = models.CharField(_("origin"), max_length=8, choices=Origin, default=Origin.MANUAL)
    # The run whose answers this one scores again.
    source = models.ForeignKey("self", null=True, on_delete=models.SET_NULL, related_name="+")
    label = models.CharField(_("label"), max_length=MAX_NAME, blank=True)

    # What the run used, which no later edit changes.
    recorded_plan = models.JSONField(_("recorded plan"))
    choices = models.JSONField(_("choices"), default=dict)  # see `choices`
    hyperparameters = models.JSONField(default=dict)  # an uploaded run's: texts by name
    columns = models.JSONField(default=list)
    version_name = models.CharField(max_length=MAX_NAME, blank=True)
    locks_goldens = models.BooleanField(_("locks goldens"), default=False)
    token_cap = models.PositiveBigIntegerField(_("token cap"), null=True)
    # For a trial: how many results the run that it tries out would have.
    full_total = models.PositiveBigIntegerField(null=True)

    # These change in the transaction that writes the results that they count.
    total = models.PositiveIntegerField(_("total"), default=0)
    passed = models.PositiveIntegerField(_("passed"), default=0)
    failed = models.PositiveIntegerField(_("failed"), default=0)
    errored = models.PositiveIntegerField(_("errored"), default=0)
    skipped = models.PositiveIntegerField(_("skipped"), default=0)
    tally = models.JSONField(default=dict)  # see `tally`

    class Meta:
        verbose_name = pgettext_lazy("noun", "run")
        verbose_name_plural = _("runs")
        indexes = [models.Index(fields=["dataset", "id"])]

    def __str__(self) -> str:
        return self.label or self.plan.suite_name

    @cached_property
    def plan(self) -> Plan:
        return Plan.from_json(self.recorded_plan)

    @property
    def is_upload(self) -> bool:
        return self.origin == Origin.UPLOAD

    @property
    def completed(self) -> int:
        return self.passed + self.failed + self.errored + self.skipped

    @property
    def pending(self) -> int:
        return self.total - self.completed

    @property
    def pass_rate(self) -> float | None:
        decided = self.passed + self.failed
        return self.passed / decided if decided else None

    def status_changed(self) -> None:
        hold = Hold.objects.filter(run_id=self.pk)
        if self.is_active:
            hold.update(status=self.status)
        else:
            hold.delete()
            self.refresh_from_db()  # whoever cancels has not seen the worker's last counts
            run_ended.send(Run, run=self)


class State(models.IntegerChoices):
    """In the order in which people want to read results. A run has a count by each `word`."""

    FAILED = 0
    ERRORED = 1
    SKIPPED = 2
    PASSED = 3
    PENDING = 4

    @property
    def word(self) -> str:
        return self.name.lower()


STATES = {state.word: state for state in State}
COUNTS = ("passed", "failed", "errored", "skipped")


class Result(models.Model):
    run = bulk_link(Run, related_name="results")  # see `removal`
    golden = bulk_link(Golden, null=True)
    revision = bulk_link(Revision, null=True)
    order = models.PositiveIntegerField()
    must_pass = models.BooleanField(default=False)
    tags = models.TextField(default=NO_TAGS)
    repetition = models.PositiveSmallIntegerField()  # from 1
    state = models.PositiveSmallIntegerField(choices=State, default=State.PENDING)
    scores = models.TextField(default="[]")  # JSON: [[metric, score, passed, errored], …]

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "golden", "repetition"], name="one_result")
        ]
        indexes = [
            models.Index(fields=["run", "order", "repetition", "state"]),
            models.Index(fields=["run", "state", "order", "repetition"]),
        ]

    def __str__(self) -> str:
        return f"{self.run_id} #{self.order}"


class Detail(models.Model):
    """A result's text. A pending result has one when it is being retried or scored again."""

    result = models.OneToOneField(
        Result, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="detail"
    )
    outcome = models.TextField()  # JSON: an `Outcome`
    # What a revision would hold, for an uploaded result that has none.
    content = models.TextField(null=True)  # noqa: DJ001
    folded = models.TextField(null=True)  # noqa: DJ001

    def __str__(self) -> str:
        return str(self.pk)


class Removal(Job):
    """Has a worker delete the results of a deleted run. Done, it leaves no row."""

    run_id = IdField()
