"""A finding names revisions and holds none of their text, so it is never a second copy."""

from collections.abc import Iterable
from hashlib import blake2b

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.ids import IdField
from common.jobs.models import Job
from datasets.models import Dataset
from datasets.workspaces.models import User
from goldens.health.kinds import Kind
from goldens.models import Golden, Revision, bulk_link


class Check(Job):
    """A dataset has one, which is queued again and again. So requests for it never pile up."""

    dataset = models.OneToOneField(
        Dataset, on_delete=models.CASCADE, related_name="health", verbose_name=_("dataset")
    )
    is_automatic = models.BooleanField(_("automatic"), default=False)
    progress = models.FloatField(_("progress"), default=0)
    # The dataset's count of changes when the last check began, and the last one that succeeded.
    # Both are None once something that is not counted, such as a run, has outdated the findings.
    begun_with = models.PositiveBigIntegerField(_("begun with"), null=True)
    done_with = models.PositiveBigIntegerField(_("done with"), null=True)
    checked_at = models.DateTimeField(_("checked at"), null=True)

    class Meta:
        verbose_name = _("health check")
        verbose_name_plural = _("health checks")

    def __str__(self) -> str:
        return str(self.dataset)


def finding_id(kind: str, revision_ids: Iterable[int]) -> str:
    """The same in every check, until one of the goldens changes."""
    return blake2b(f"{kind} {sorted(revision_ids)}".encode(), digest_size=12).hexdigest()


class Finding(models.Model):
    id = IdField(primary_key=True)
    dataset = models.ForeignKey(Dataset, models.CASCADE, db_index=False, related_name="findings")
    kind = models.CharField(max_length=19, choices=Kind)
    order = models.PositiveIntegerField()  # of its first golden

    class Meta:
        indexes = [models.Index(fields=["dataset", "kind", "order"])]

    def __str__(self) -> str:
        return f"{self.kind} at {self.order}"


class Subject(models.Model):
    """A golden of a finding, as it was."""

    finding = bulk_link(Finding, related_name="subjects")
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+")
    golden = bulk_link(Golden)
    revision = bulk_link(Revision)

    class Meta:
        indexes = [models.Index(fields=["finding"]), models.Index(fields=["golden"])]

    def __str__(self) -> str:
        return str(self.pk)


class Dismissal(models.Model):
    """It outlives its finding, which a later check may make again."""

    id = IdField(primary_key=True)  # the finding's
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="dismissals")
    created_by = bulk_link(User, null=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.pk


class Fingerprint(models.Model):
    """A golden's question and answer. Kept only while its dataset refuses duplicates."""

    golden = models.OneToOneField(
        Golden, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="+"
    )
    dataset = models.ForeignKey(Dataset, models.CASCADE, db_index=False, related_name="+")
    digest = models.CharField(max_length=48)

    class Meta:
        indexes = [models.Index(fields=["dataset", "digest"])]

    def __str__(self) -> str:
        return self.digest


class Erasure(Job):
    """The record that text was erased, and the job that clears what the database file still has."""

    dataset = models.ForeignKey(
        Dataset, models.SET_NULL, null=True, related_name="erasures", verbose_name=_("dataset")
    )
    golden = bulk_link(Golden)
    sorts = models.JSONField(_("sorts"))  # of the matches; never their text
    counts = models.JSONField(_("counts"))  # of the rows that were rewritten, by place

    class Meta:
        verbose_name = _("erasure")
        verbose_name_plural = _("erasures")

    def __str__(self) -> str:
        return self.pk

    def status_changed(self) -> None:
        if not self.is_active:
            Erasure.objects.filter(pk=self.pk, dataset=None).delete()
