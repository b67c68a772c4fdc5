from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import msgspec
from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL
from django.http import HttpRequest
from django.utils.translation import gettext as _

from common.errors import NotFound
from common.paging import Page, page_wanted, paginate
from common.prepared import Prepared
from common.streaming import Json, raw_rows
from common.text import without_nul
from datasets.models import Dataset
from goldens.filters import GoldenFilter, narrowed, ordered, unfiltered
from goldens.images import with_urls
from goldens.models import Golden, Revision, Version
from goldens.stored import struct_reader
from goldens.tags import tags_unpack

# A golden as the API shows it: its state, then its content.
Record = dict[str, Any]

STATE = ("id", "order", "revision", "finalized", "assignees", "tags", "must_pass")
ALL = GoldenFilter()
GOLDEN = Prepared(lambda dataset, key: Golden.objects.live().filter(dataset=dataset, pk=key))
REVISION = Prepared(lambda key: Revision.objects.filter(pk=key).defer("folded"))
# As a join, PostgreSQL would set up a hash table for each golden.
ASSIGNEES = """
SELECT {}((SELECT username FROM workspaces_user u WHERE u.id = a.user_id), ' ')
FROM review_assignment a WHERE a.golden_id = goldens_golden.id
"""
# A page of the whole dataset is counted from the nearer end. The total is read in the same
# statement, lest a golden that was added meanwhile shift the page.
FROM_THE_START = """
SELECT id FROM goldens_golden WHERE dataset_id = %s AND "order" >= 0
ORDER BY "order" LIMIT %s OFFSET %s
"""
FROM_THE_END = """
SELECT id FROM goldens_golden WHERE dataset_id = %s AND "order" >= (
  SELECT "order" FROM goldens_golden WHERE dataset_id = %s AND "order" >= 0
  ORDER BY "order" DESC LIMIT 1 OFFSET (
    SELECT CASE WHEN total_cases > %s THEN total_cases - 1 - %s ELSE total_cases END
    FROM datasets_dataset WHERE id = %s))
ORDER BY "order" LIMIT %s
"""


def _values(rows: QuerySet[Any]) -> QuerySet[Any, Any]:
    """What a record is made of. `rows` are goldens, or a version's entries."""
    join = "string_agg" if connection.vendor == "postgresql" else "group_concat"
    key, assignees = ("id", ASSIGNEES.format(join)) if rows.model is Golden else ("golden", "''")
    return rows.values_list(
        key, "order", "revision__number", "finalized", "tags", "must_pass",
        Json("revision__content"), RawSQL(assignees, ()),
    )  # fmt: skip


def _page(sql: str, *params: Any) -> QuerySet[Any, Any]:
    return _values(Golden.objects.filter(pk__in=RawSQL(sql, params)).order_by("order"))


SOME = Prepared(lambda key, ids: _values(Golden.objects.live().filter(dataset=key, pk__in=ids)))
EARLY_PAGE = Prepared(lambda key, start, size: _page(FROM_THE_START, key, size, start))
LATE_PAGE = Prepared(
    lambda key, start, size: _page(FROM_THE_END, key, key, start, start, key, size)
)


class Listing:
    """The goldens of a dataset, or of one of its versions, that match a filter, in order."""

    def __init__(
        self, dataset: Dataset, by: GoldenFilter = ALL, request: HttpRequest | None = None
    ) -> None:
        self.dataset, self.by = dataset, by
        self.version = version_get(dataset, by.version) if by.version else None
        source = self.version or dataset
        self.columns: list[dict[str, str]] = source.columns
        self.known_count: int | None = source.total_cases
        self._with_urls = with_urls(dataset, request) if by.images == "urls" else None
        if by != ALL:  # now, so that a bad filter is refused now
            whole = unfiltered(dataset, by, self.version)
            rows = narrowed(whole, dataset, by, self.columns)
            if rows is not whole or by.deleted:
                self.known_count = None
            self.rows = ordered(rows, dataset, by, self.columns)

    @cached_property
    def rows(self) -> QuerySet[Any]:
        return self.dataset.goldens.live().order_by("order")

    def __iter__(self) -> Iterator[Record]:
        """All of them, from one query and in constant memory."""
        return self._records(raw_rows(_values(self.rows)))

    def structs(self, value: Any = Any) -> Iterator[Any]:
        """The same with attributes for keys, which is quicker. See `struct_reader`."""
        return self._structs(raw_rows(_values(self.rows)), value)

    def page(self, query: Mapping[str, Any]) -> Page[Record]:
        def fetch(wanted: QuerySet[Any]) -> list[Record]:
            # The narrow rows find the page; only then is any text touched.
            rows = self.rows.model.objects.filter(pk__in=wanted.values("pk"))
            return list(self._records(_values(rows.order_by(*self.rows.query.order_by))))

        if self.by != ALL:
            return paginate(query, self.rows, fetch=fetch, count=self.known_count)
        (number, size), count = page_wanted(query), self.dataset.total_cases
        start = (number - 1) * size
        rows = (LATE_PAGE if start > count / 2 else EARLY_PAGE).rows(self.dataset.pk, start, size)
        return Page(list(self._records(rows)), count, number, size)

    def some(self, ids: Collection[str]) -> list[Record]:
        rows: Iterable[tuple[Any, ...]]
        if self.by == ALL:
            rows = SOME.rows(self.dataset.pk, list(ids))
        else:
            key = "golden" if self.version else "id"
            rows = _values(self.rows.order_by().filter(**{f"{key}__in": ids}))
        # Sorted here: asked to sort, SQLite would walk the whole dataset in order.
        return sorted(self._records(rows), key=lambda record: record["order"] or 0)

    def one(self, golden_id: str) -> Record:
        if found := self.some([golden_id]):
            return found[0]
        raise NotFound

    def _records(self, rows: Iterable[tuple[Any, ...]]) -> Iterator[Record]:
        return map(msgspec.structs.asdict, self._structs(rows, Any))

    def _structs(self, rows: Iterable[tuple[Any, ...]], value: Any) -> Iterator[Any]:
        read = struct_reader(self.dataset.kind, self.columns, before=STATE, value=value)
        rewrite = self._with_urls
        for key, order, number, finalized, tags, must_pass, text, names in rows:
            if rewrite:
                text = rewrite(text if type(text) is str else text.decode())
            golden = read(text)
            golden.id, golden.order, golden.revision = key, order, number
            golden.finalized, golden.must_pass = bool(finalized), bool(must_pass)
            golden.assignees = sorted(names.split(" ")) if names else []
            golden.tags = tags_unpack(tags)
            yield golden


def golden_get(dataset: Dataset, golden_id: str) -> Golden:
    """A golden that is not deleted, with its revision."""
    if (golden := GOLDEN.first(dataset.pk, golden_id)) is None:
        raise NotFound
    golden.revision = REVISION.first(golden.revision_id)
    return golden


def version_get(dataset: Dataset, id_or_name: str) -> Version:
    id_or_name = without_nul(id_or_name, field="version")
    found = dataset.versions.filter(Q(pk=id_or_name) | Q(name=id_or_name)).first()
    if found is None:
        raise NotFound(_("The dataset has no version “%(name)s”.") % {"name": id_or_name})
    return found
