from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from common.ids import Identified
from datasets.models import Dataset
from datasets.workspaces.models import User
from goldens.models import Golden, Revision, bulk_link


class Verdict(models.TextChoices):
    APPROVE = "approve", _("Approve")
    NEEDS_CHANGES = "needs_changes", _("Needs changes")
    REJECT = "reject", _("Reject")


class Status(models.TextChoices):
    """Of a draft's review. It is `waiting` until every decision is in, so it gives none away."""

    UNASSIGNED = "unassigned", _("Unassigned")
    WAITING = "waiting", pgettext_lazy("review status", "Waiting")
    NEEDS_CHANGES = "needs_changes", _("Needs changes")
    DISPUTED = "disputed", _("Disputed")
    REJECTED = "rejected", _("Rejected")


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def waiting(self) -> "AssignmentQuerySet":
        # A plain True becomes a bare column, which SQLite does not look up in an index.
        return self.filter(is_waiting=models.Value(True))


class Assignment(models.Model):
    # Checking constraints row by row would be a third of a large split on PostgreSQL.
    dataset = models.ForeignKey(
        Dataset, models.CASCADE, db_index=False, db_constraint=False, verbose_name=_("dataset")
    )
    golden = bulk_link(Golden, related_name="assignments", verbose_name=_("golden"))
    user = models.ForeignKey(
        User, models.CASCADE, db_index=False, db_constraint=False, verbose_name=_("user")
    )
    twice = models.BooleanField(_("reviewed twice"), default=False)
    # Kept by `rounds`, so that a queue is counted and paged from one index.
    is_waiting = models.BooleanField(pgettext_lazy("review status", "Waiting"), default=True)

    golden_id: str

    objects = AssignmentQuerySet.as_manager()

    class Meta:
        verbose_name = _("assignment")
        verbose_name_plural = _("assignments")
        constraints = [models.UniqueConstraint(fields=["golden", "user"], name="assigned_once")]
        indexes = [models.Index(fields=["dataset", "user", "is_waiting", "golden"])]

    def __str__(self) -> str:
        return f"{self.golden_id} to {self.user}"


class Remark(Identified):
    """What somebody said about a golden."""

    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, verbose_name=_("dataset"))
    golden = bulk_link(Golden, db_index=True, verbose_name=_("golden"))
    author = models.ForeignKey(
        User, null=True, on_delete=models.SET_NULL, related_name="+", verbose_name=_("author")
    )
    created_at = models.DateTimeField(_("created at"), default=timezone.now)

    golden_id: str

    class Meta:
        abstract = True


class Decision(Remark):
    revision = bulk_link(Revision, verbose_name=_("revision"))
    verdict = models.CharField(_("verdict"), max_length=13, choices=Verdict)
    note = models.TextField(_("note"), blank=True)
    proposal = models.TextField(
        _("proposal"), blank=True
    )  # the whole content, as a revision would store it
    is_settlement = models.BooleanField(_("settlement"), default=False)  # an editor's last word
    is_current = models.BooleanField(
        _("current"), default=True
    )  # False once the review has started again
    agreed = models.BooleanField(
        _("agreed"), null=True
    )  # with the other reviewer, if both were made blind
    finalized = models.BooleanField(
        _("finalized"), default=False
    )  # it was the last approval needed

    class Meta:
        verbose_name = _("decision")
        verbose_name_plural = _("decisions")

    def __str__(self) -> str:
        return f"{self.verdict} by {self.author}"


class Outcome(models.Model):
    """How a review ended, if not in approval: in the inbox, or with the golden rejected."""

    golden = models.OneToOneField(
        Golden, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="outcome"
    )
    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE)
    revision = bulk_link(Revision)
    status = models.CharField(max_length=13, choices=Status)

    def __str__(self) -> str:
        return f"{self.golden_id} {self.status}"


class Comment(Remark):
    text = models.TextField(_("text"))
    edited_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = _("comment")
        verbose_name_plural = _("comments")

    def __str__(self) -> str:
        return f"{self.author} on {self.golden_id}"


class Guidelines(models.Model):
    dataset = models.OneToOneField(Dataset, on_delete=models.CASCADE, primary_key=True)
    text = models.TextField(_("text"), blank=True)

    class Meta:
        verbose_name_plural = "guidelines"

    def __str__(self) -> str:
        return str(self.dataset)
