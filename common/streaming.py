"""Reading very many rows, with none of the work for each that the reader would only undo."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from django.db.models import Func, QuerySet
from django.db.models.sql.constants import CURSOR

from common import json
from common.chunks import chunks
from common.portions import portions

AT_ONCE = 200


def raw_rows(rows: QuerySet[Any, Any]) -> Iterator[tuple[Any, ...]]:
    """A `values_list` in constant memory, as the database gives it: a boolean may be 0 or 1."""
    return chain.from_iterable(_fetched(rows.query.get_compiler(rows.db)))


def converted_rows(rows: QuerySet[Any, Any]) -> Iterator[Sequence[Any]]:
    """The same with Python's own values, such as times."""
    compiler = rows.query.get_compiler(rows.db)
    return compiler.results_iter(_fetched(compiler))


def packed_keys(rows: QuerySet[Any], size: int) -> list[str]:
    """All their keys, as JSON lists of `size`: a third of the memory, and no cursor stays open."""
    keys = (key for (key,) in raw_rows(rows.values_list("pk")))
    return [json.dumps(some) for some in chunks(keys, size)]


def _fetched(compiler: Any) -> Iterator[list[Any]]:
    cursor = compiler.execute_sql(CURSOR, chunked_fetch=True)  # None if nothing can match

    def fetch() -> Iterator[list[Any]]:
        with cursor:
            yield from portions(cursor.fetchmany, AT_ONCE)

    return fetch() if cursor else iter(())


class Json(Func):
    """A text that is only to be parsed as JSON. SQLite hands it over as bytes, undecoded."""

    template = "%(expressions)s"

    def as_sqlite(self, compiler: Any, connection: Any, **options: Any) -> Any:
        return self.as_sql(
            compiler, connection, template="CAST(%(expressions)s AS BLOB)", **options
        )
