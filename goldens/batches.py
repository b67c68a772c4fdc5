"""The one way in which content is written, for one golden or a million.

A batch first writes revisions that no golden points to, in short transactions. `publish` then adds
or repoints the narrow rows in one transaction, so readers see all of the batch or none of it.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple, Self, TypeVar

from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from common import json
from common.errors import Conflict
from common.ids import new_id
from common.planner import note_growth
from common.provisional import Provisional
from common.sql import execute, insert_rows
from common.steps import delete_in_steps
from datasets.locks import locked, note_changes, require_no_locking_run
from datasets.models import Dataset
from datasets.workspaces.actor import Actor
from goldens.health.rules import rules_enforce
from goldens.images import MARK, PLACEHOLDER, images_keep
from goldens.models import Golden, OpenBatch, Revision, StagedState
from goldens.review.rounds import rounds_restart_batch
from goldens.search import prompt_digest, search_text
from goldens.stored import Stored
from goldens.tags import NO_TAGS

T = TypeVar("T")

FULL_AT_CHARACTERS = 2_000_000
FULL_AT_ROWS = 10_000
PROGRESS_EVERY = 5000
# SQLite's lock is not fair: a waiting writer gets in only if it finds the lock free.
PAUSE_SECONDS = 0.001
ABANDONED_AFTER = timedelta(hours=1)
DISCARDED = datetime(2000, 1, 1, tzinfo=UTC)  # as `touched_at`: never to be published

REVISION_COLUMNS = (
    "golden_id", "parent_id", "number", "position", "digest", "folded", "content",
    "batch", "author_id", "created_at",
)  # fmt: skip

ADD = """
INSERT INTO goldens_golden (id, dataset_id, revision_id, "order", finalized, must_pass, tags)
SELECT r.golden_id, %s, r.id, %s + r.position,
       COALESCE(s.finalized, %s), COALESCE(s.must_pass, FALSE), COALESCE(s.tags, %s)
FROM goldens_revision r LEFT JOIN goldens_stagedstate s ON s.golden_id = r.golden_id
WHERE r.batch = %s AND r.parent_id IS NULL
"""
REPOINT = """
UPDATE goldens_golden SET revision_id = r.id
FROM goldens_revision r
WHERE r.batch = %s AND goldens_golden.id = r.golden_id AND revision_id = r.parent_id
  AND NOT finalized AND "order" IS NOT NULL
"""
RESTATE = """
UPDATE goldens_golden
SET must_pass = COALESCE(s.must_pass, goldens_golden.must_pass),
    tags = COALESCE(s.tags, goldens_golden.tags)
FROM goldens_stagedstate s WHERE s.batch_id = %s AND goldens_golden.id = s.golden_id
"""
DROP_UNUSED = """
DELETE FROM goldens_revision WHERE batch = %s AND NOT EXISTS (
  SELECT 1 FROM goldens_golden g
  WHERE g.id = goldens_revision.golden_id AND g.revision_id = goldens_revision.id)
"""
ENDS = """
SELECT (SELECT "order" + 1 FROM goldens_golden WHERE dataset_id = %s AND "order" >= 0
        ORDER BY "order" DESC LIMIT 1)
UNION ALL SELECT reserved_to FROM goldens_openbatch WHERE dataset_id = %s
"""


class NewState(NamedTuple):
    finalized: bool | None = None
    must_pass: bool | None = None
    tags: str | None = None  # packed


class Batch:
    def __init__(self, actor: Actor, dataset: Dataset, batch_id: str = "") -> None:
        self.id = batch_id or new_id()
        self.dataset, self._author = dataset, actor.user
        self.added = self.changed = 0
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        self._origin = (self.id, actor.user.pk, now)
        self._revisions: list[tuple[Any, ...]] = []
        self._states: list[tuple[Any, ...]] = []
        self._characters = 0
        self._images: set[str] = set()
        self._has_states = self._restates = self._is_open = self._has_added = False
        self._progress: dict[str, int] = {}
        self._provisional = Provisional()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        batch_discard(self.id)

    def through(self, rows: Iterable[T], total: int) -> Iterator[T]:
        """A bulk action's loop. It stages as it goes, so that `progress` can show or cancel it."""
        for done, row in enumerate(rows, 1):
            yield row
            if self.is_full or done % PROGRESS_EVERY == 0:
                self.report(done, total)

    def report(self, done: int, total: int) -> None:
        self._progress = {"done": done, "total": max(done, total)}
        self.stage()

    def add(self, stored: Stored, state: NewState | None = None) -> str:
        """A new golden, after those added before it. Returns its id."""
        golden_id = f"{self.id}{self.added:06x}"
        self._revise(golden_id, None, 1, self.added, stored)
        if state:
            self._states.append((golden_id, self.id, *state))
        self.added += 1
        return golden_id

    def change(
        self,
        golden_id: str,
        stored: Stored,
        *,
        parent_id: int,
        parent_number: int,
        row: int | None = None,
    ) -> None:
        """A golden's next revision. It counts only if the golden is still a draft at `parent`.

        `row` is kept as the revision's position, so that an import can say which did not count.
        """
        self._revise(golden_id, parent_id, parent_number + 1, row, stored)
        self.changed += 1

    def restate(self, golden_id: str, state: NewState) -> None:
        """Other tags or must-pass for a golden that exists."""
        self._states.append((golden_id, self.id, *state))
        self._restates = True

    def changes(self) -> QuerySet[Revision]:
        """The revisions of goldens that exist. Call this under the lock, before `publish`."""
        self._write()
        return Revision.objects.filter(batch=self.id, parent__isnull=False)

    def overtaken(self) -> QuerySet[Revision]:
        """The changes that will not count: their golden was edited, finalized or deleted."""
        return self.changes().exclude(
            golden__revision=F("parent"), golden__finalized=False, golden__order__isnull=False
        )

    def _revise(
        self, golden_id: str, parent_id: int | None, number: int, place: int | None, stored: Stored
    ) -> None:
        content = json.encode(stored).decode()
        if MARK in content:
            self._images.update(PLACEHOLDER.findall(content))
        self._characters += len(content)
        digest, folded = prompt_digest(stored), search_text(stored)
        revision = (golden_id, parent_id, number, place, digest, folded, content)
        self._revisions.append(revision + self._origin)

    @property
    def is_full(self) -> bool:
        rows = len(self._revisions) + len(self._states)
        return self._characters >= FULL_AT_CHARACTERS or rows >= FULL_AT_ROWS

    def stage(self, within: AbstractContextManager[Any] | None = None) -> None:
        """Write what has gathered. A long batch calls this, outside the lock, when it is full.

        A job passes its leased transaction as `within`.
        """
        # The first write takes the lock, lest the dataset be deleted under it.
        within = within or (transaction.atomic() if self._is_open else locked(self.dataset))
        with self._provisional.commit(), within:
            if not self._is_open:
                OpenBatch.objects.create(
                    id=self.id, dataset=self.dataset, author=self._author, touched_at=timezone.now()
                )
                self._is_open = True
            self._write()
        time.sleep(PAUSE_SECONDS)

    def _write(self) -> None:
        if self._is_open:
            alive = OpenBatch.objects.filter(pk=self.id, touched_at__gt=DISCARDED)
            if not alive.update(touched_at=timezone.now(), **self._progress):
                raise Conflict(_("This was cancelled, or took too long. Nothing was changed."))
        insert_rows(Revision, REVISION_COLUMNS, self._revisions)
        if self._states:
            insert_rows(StagedState, ("golden_id", "batch_id", *NewState._fields), self._states)
            self._has_states = True
        self._revisions, self._states, self._characters = [], [], 0

    @contextmanager
    def landing(
        self, within: AbstractContextManager[Any] | None = None, *, finalized: bool = False
    ) -> Iterator[None]:
        """Put this around the lock under which a long batch is published. `within` as in `stage`.

        Adding the new goldens is most of the work. With their places reserved, the transaction
        does it before it takes the lock, so on PostgreSQL other people write meanwhile.
        """
        if not (self._is_open and self.added):
            yield
            return
        with self._provisional.commit(), within or nullcontext(), locked(self.dataset):
            self._write()
            first = next_order(self.dataset)
            OpenBatch.objects.filter(pk=self.id).update(reserved_to=first + self.added)
        with transaction.atomic():
            self._add(first, finalized)
            yield

    def _add(self, first: int, finalized: bool) -> None:
        execute(ADD, [self.dataset.pk, first, finalized, NO_TAGS, self.id])
        for model in (Golden, Revision):
            note_growth(model, self.added, total=self.dataset.total_cases + self.added)
        self._has_added = True

    def publish(self, *, finalized: bool = False) -> int:
        """Call this under the dataset's lock. Returns how many of the changes counted."""
        require_no_locking_run(self.dataset)
        self._write()
        if self._restates:
            execute(RESTATE, [self.id])
        if self.added and not self._has_added:
            self._add(next_order(self.dataset), finalized)
        changed = execute(REPOINT, [self.id]) if self.changed else 0
        if changed < self.changed:
            execute(DROP_UNUSED, [self.id])
        if self.dataset.has_rules:
            written = Revision.objects.filter(batch=self.id).values("golden")
            rules_enforce(self.dataset, Golden.objects.filter(pk__in=written))
        if changed:
            rounds_restart_batch(self.id)
        if self._has_states:
            StagedState.objects.filter(batch=self.id).delete()
        if self._is_open:
            OpenBatch.objects.filter(pk=self.id).delete()
        images_keep(self.dataset, self._images)
        note_changes(self.dataset, self.added + changed, added=self.added)
        return changed


def next_order(dataset: Dataset) -> int:
    """After the last golden, and after the places that batches have reserved."""
    with connection.cursor() as cursor:
        cursor.execute(ENDS, [dataset.pk, dataset.pk])
        return max(end or 0 for (end,) in cursor.fetchall())


def batch_discard(batch_id: str) -> None:
    """Remove what a batch has staged. A published batch is left alone."""
    batch = OpenBatch.objects.filter(pk=batch_id)
    if not (batch.exists() and batch.update(touched_at=DISCARDED)):
        return
    # Should the id be used again by a job that starts over, its revisions are not ours to remove.
    staged = Revision.objects.filter(batch__in=batch.filter(touched_at=DISCARDED).values("pk"))
    delete_in_steps(staged)
    batch.filter(touched_at=DISCARDED).delete()


def batches_sweep() -> None:
    abandoned = OpenBatch.objects.filter(touched_at__lt=timezone.now() - ABANDONED_AFTER)
    for batch in abandoned:
        batch_discard(batch.pk)
