"""A golden is a narrow row of state that points to an immutable revision of its content.

Tables with a row for each golden are written and deleted with whole statements. Links into them
are therefore `bulk_link`s, and such a table is emptied on its dataset's `dataset_emptying`.
The dataset's lock keeps its rows from being orphaned: on PostgreSQL, a constraint's check of each
row takes nearly as long as writing it.
"""

import uuid
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.ids import Identified, IdField
from common.text import MAX_NAME
from datasets.models import Dataset
from datasets.workspaces.models import User
from goldens.tags import NO_TAGS


def bulk_link(to: str | type[models.Model], **options: Any) -> Any:
    """A foreign key that costs nothing to write or delete: no constraint, cascade or own index."""
    return models.ForeignKey(
        to,
        on_delete=models.DO_NOTHING,
        db_constraint=False,
        **{"db_index": False, "related_name": "+", **options},
    )


class Shelf(models.Func):
    """Which run of neighbouring revisions an id is in.

    Digests are random, so each write would touch pages all over an index of them alone, and take
    longer the more is stored. Indexed shelf by shelf, they are written to a few pages at the end.
    """

    BITS = 15
    template = f"(%(expressions)s >> {BITS})"  # not a parameter, or the index would not match
    output_field = models.BigIntegerField()


class Revision(models.Model):
    # A batch writes its revisions before their goldens exist, or point to them.
    golden = bulk_link("Golden")
    parent = bulk_link("self", null=True)
    number = models.PositiveIntegerField()
    batch = IdField()  # the write, such as an import, that made it
    position = models.PositiveIntegerField(null=True)  # among its batch's new goldens
    author = bulk_link(User, null=True)
    created_at = models.DateTimeField()
    digest = models.IntegerField()  # of the input or scenario; see `search`
    folded = models.TextField()  # see `search`
    content = models.TextField()  # see `stored`

    golden_id: str
    parent_id: int | None

    class Meta:
        indexes = [
            models.Index(fields=["golden"]),
            # All that publishing needs, so that it reads no text while it holds the lock.
            models.Index(
                fields=["batch", "parent", "position", "golden"], name="revision_by_batch"
            ),
            models.Index(Shelf("id"), "digest", name="revision_by_digest"),
        ]

    def __str__(self) -> str:
        return f"{self.golden_id} r{self.number}"


class State(models.Model):
    """What a golden is now, or was when a version was frozen."""

    revision = bulk_link(Revision)
    order = models.PositiveIntegerField(_("position"), null=True)  # None once deleted
    finalized = models.BooleanField(_("finalized"), default=False)
    must_pass = models.BooleanField(_("must pass"), default=False)
    tags = models.TextField(default=NO_TAGS)  # see `tags`

    revision_id: int

    class Meta:
        abstract = True


class GoldenQuerySet(models.QuerySet["Golden"]):
    def live(self) -> "GoldenQuerySet":
        return self.filter(order__gte=0)

    def deleted(self) -> "GoldenQuerySet":
        return self.filter(order=None)


class Golden(Identified, State):
    dataset = models.ForeignKey(
        Dataset,
        models.CASCADE,
        related_name="goldens",
        db_index=False,
        db_constraint=False,
        verbose_name=_("dataset"),
    )

    objects = GoldenQuerySet.as_manager()

    class Meta:
        verbose_name = _("golden")
        verbose_name_plural = _("goldens")
        constraints = [models.UniqueConstraint(fields=["dataset", "order"], name="one_per_place")]

    def __str__(self) -> str:
        return self.pk


class Event(models.Model):
    """What a golden's history has beside its revisions."""

    class Action(models.TextChoices):
        FINALIZED = "finalized", _("Finalized")
        UNFINALIZED = "unfinalized", _("Unfinalized")
        DELETED = "deleted", _("Deleted")
        RESTORED = "restored", _("Restored")

    golden = bulk_link(Golden, related_name="events")
    action = models.CharField(max_length=11, choices=Action)
    author = bulk_link(User, null=True)
    created_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["golden"])]

    def __str__(self) -> str:
        return f"{self.golden_id} {self.action}"


class OpenBatch(Identified):
    """A batch that is written but not published. If its writer dies, a sweep discards it."""

    dataset = models.ForeignKey(Dataset, on_delete=models.CASCADE, related_name="open_batches")
    author = bulk_link(User, null=True)
    touched_at = models.DateTimeField()
    # Of a bulk action, in goldens. A job keeps its own progress.
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    reserved_to = models.PositiveIntegerField(default=0)  # its new goldens' orders end before this


class StagedState(models.Model):
    """The state that a new golden of an open batch is to get. None means the default."""

    golden_id = IdField(primary_key=True)
    batch = models.ForeignKey(OpenBatch, on_delete=models.CASCADE, db_constraint=False)
    finalized = models.BooleanField(null=True)
    must_pass = models.BooleanField(null=True)
    tags = models.TextField(null=True)  # noqa: DJ001

    def __str__(self) -> str:
        return self.golden_id


class Version(Identified):
    dataset = models.ForeignKey(
        Dataset, on_delete=models.CASCADE, related_name="versions", verbose_name=_("dataset")
    )
    number = models.PositiveIntegerField()
    name = models.CharField(_("name"), max_length=MAX_NAME)
    note = models.TextField(_("note"), blank=True)
    columns = models.JSONField()
    total_cases = models.PositiveIntegerField(_("goldens"))
    changes = models.PositiveBigIntegerField()  # the dataset's count at the time
    created_by = models.ForeignKey(
        User, null=True, on_delete=models.SET_NULL, related_name="+", verbose_name=_("created by")
    )
    created_at = models.DateTimeField(_("created at"), default=timezone.now)

    class Meta:
        verbose_name = _("version")
        verbose_name_plural = _("versions")
        ordering = ["-number"]
        constraints = [models.UniqueConstraint("dataset", "name", name="version_name_unique")]

    def __str__(self) -> str:
        return self.name


class VersionEntry(State):
    version = models.ForeignKey(
        Version, models.CASCADE, related_name="entries", db_index=False, db_constraint=False
    )
    golden = bulk_link(Golden)

    class Meta:
        indexes = [models.Index(fields=["version", "order"])]

    def __str__(self) -> str:
        return f"{self.version_id} #{self.order}"


class Image(models.Model):
    """Its id is random, which is what makes its public URL unguessable."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    extension = models.CharField(max_length=4)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.pk}.{self.extension}"

    @property
    def path(self) -> str:
        """In the file storage, and also under the server's root."""
        return f"images/{self}"

    @property
    def content_type(self) -> str:
        return "image/jpeg" if self.extension == "jpg" else f"image/{self.extension}"

    @property
    def placeholder(self) -> str:
        return f"[DEEPEVAL:IMAGE:{self.pk}]"


class ImageUse(models.Model):
    """History keeps every revision, so a dataset that has saved an image uses it for good."""

    image = models.ForeignKey(Image, on_delete=models.CASCADE, related_name="uses")
    dataset = models.ForeignKey(Dataset, models.CASCADE, null=True, related_name="image_uses")
    run_id = IdField(db_default="", db_index=True)  # or an uploaded run
    uploaded_by = bulk_link(User, null=True)
    is_saved = models.BooleanField(default=False)  # False while it is only uploaded
    # In a reviewer's proposal, which keeps it but is not for everybody to see.
    is_proposed = models.BooleanField(db_default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "image"], name="one_use")]

    def __str__(self) -> str:
        return f"{self.image_id} in {self.dataset_id}"
