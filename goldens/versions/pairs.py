"""The goldens that differ between two versions, paired and sorted by the database."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from django.db import connection

from common import json
from common.portions import portions_of
from datasets.models import Dataset
from goldens.models import Revision, Version

AT_ONCE = 1000
SAME, OTHER, SAME_LENGTH = 0, 1, 2  # how two revisions' texts compare
STATE = """revision_id, CAST(finalized AS INTEGER) AS finalized,
  CAST(must_pass AS INTEGER) AS must_pass, tags, "order" AS place"""
FROZEN = f"SELECT golden_id, {STATE} FROM goldens_versionentry WHERE version_id = %s"
NOW = f'SELECT id AS golden_id, {STATE} FROM goldens_golden WHERE dataset_id = %s AND "order" >= 0'
BOTH_SIDES = ", ".join(
    f"MAX({name}) FILTER (WHERE side = '{side}') AS {side}_{name}"
    for side in ("old", "new")
    for name in ("revision_id", "finalized", "must_pass", "tags", "place")
)
# Those of one side that the other does not have, as they are, in the same place.
ONLY = """
SELECT '{side}' AS side, a.* FROM ({{{side}}}) a WHERE NOT EXISTS (
  SELECT 1 FROM ({{{other}}}) b WHERE b.place = a.place AND b.revision_id = a.revision_id
    AND b.finalized = a.finalized AND b.must_pass = a.must_pass AND b.tags = a.tags)
"""
# Paired by grouping: asked to join the two sides, SQLite may compare every row with every other.
PAIRS = f"""
SELECT pairs.*, CASE WHEN old_revision_id != new_revision_id THEN (
    SELECT CASE WHEN a.content = b.content THEN {SAME}
                WHEN length(a.content) = length(b.content) THEN {SAME_LENGTH} ELSE {OTHER} END
    FROM goldens_revision a, goldens_revision b
    WHERE a.id = old_revision_id AND b.id = new_revision_id) ELSE {SAME} END
FROM (
  SELECT golden_id, {BOTH_SIDES} FROM (
    {ONLY.format(side="old", other="new")} UNION ALL {ONLY.format(side="new", other="old")}
  ) sides GROUP BY golden_id
) pairs ORDER BY COALESCE(new_place, old_place), golden_id
"""


class Row(NamedTuple):
    golden_id: str
    revision_id: int
    finalized: bool
    must_pass: bool
    tags: str
    order: int


class Difference(NamedTuple):
    before: Row | None
    after: Row | None
    in_content: bool

    @property
    def row(self) -> Row:
        return self.after or self.before  # type: ignore[return-value]

    @property
    def kind(self) -> str:
        return "added" if not self.before else "changed" if self.after else "removed"


def differences_between(
    dataset: Dataset, before: Version | None, after: Version | None
) -> Iterator[Difference]:
    """In order, and in constant memory. None stands for now.

    A golden's place does not count, since restoring one moves it. Nor does an edit that was undone.
    """
    old, new = ((version or dataset).pk for version in (before, after))
    select = PAIRS.format(old=FROZEN if before else NOW, new=FROZEN if after else NOW)
    with connection.chunked_cursor() as cursor:
        cursor.execute(select, [old, new, new, old])
        while some := cursor.fetchmany(AT_ONCE):
            yield from _real([(_row(v[0], v[1:6]), _row(v[0], v[6:11]), v[11]) for v in some])


def _row(golden_id: str, state: tuple[Any, ...]) -> Row | None:
    revision_id, finalized, must_pass, tags, order = state
    return revision_id and Row(golden_id, revision_id, finalized == 1, must_pass == 1, tags, order)


def _real(pairs: list[tuple[Any, Any, int]]) -> Iterator[Difference]:
    # The same values may be written in another order, but then at the same length.
    doubtful = [(old, new) for old, new, text in pairs if text == SAME_LENGTH]
    texts = chain.from_iterable(portions_of(doubtful, AT_ONCE, _both_texts))
    for old, new, text in pairs:
        if text == SAME_LENGTH:
            text = SAME if json.same(*map(json.decode, next(texts))) else OTHER
        in_content = text == OTHER or not (old and new)
        if in_content or old[2:5] != new[2:5]:  # finalized, must_pass and tags
            yield Difference(old, new, in_content)


def _both_texts(pairs: list[tuple[Row, Row]]) -> list[tuple[str, str]]:
    texts = revision_texts(chain.from_iterable(pairs))
    return [(texts[old.revision_id], texts[new.revision_id]) for old, new in pairs]


def revision_texts(rows: Iterable[Any]) -> dict[int, str]:
    ids = [row.revision_id for row in rows if row]
    return dict(Revision.objects.filter(pk__in=ids).values_list("id", "content"))
