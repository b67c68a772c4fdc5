"""The little SQL that the ORM cannot write: bulk copies, and substring search that keeps case."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, groupby
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection, models
from django.db.models import Expression, F, Lookup, QuerySet, Value

from common.chunks import chunks

ROWS_IN_A_STATEMENT = 50
WILDCARDS = re.compile(r"([*?\[])")


def _target(model: type[models.Model], columns: Iterable[str]) -> str:
    names = ", ".join(map(connection.ops.quote_name, columns))
    return f"{model._meta.db_table} ({names})"


def execute(sql: str, params: Sequence[Any] = ()) -> int:
    """Run one statement, and count the rows that it changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.rowcount


def take_turn(name: str) -> None:
    """Transactions that name the same thing run one after another, as all do on SQLite."""
    if connection.vendor == "postgresql":
        execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [name])


def insert_rows(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Insert values that are already in the database's form, without making model instances."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {_target(model, columns)} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            # A statement costs as much as a row. With OR FAIL it keeps no journal of its own to
            # undo its earlier rows, which the caller's transaction does.
            start = f"INSERT OR FAIL INTO {_target(model, columns)} VALUES "
            marks = f"({', '.join(['%s'] * len(columns))})"
            many = start + ", ".join([marks] * ROWS_IN_A_STATEMENT)
            for size, alike in groupby(chunks(rows, ROWS_IN_A_STATEMENT), len):
                if size == ROWS_IN_A_STATEMENT:
                    cursor.executemany(many, ([*chain.from_iterable(some)] for some in alike))  # type: ignore[arg-type]
                else:  # The driver keeps each statement, and a copy of its last values with it.
                    cursor.executemany(start + marks, next(alike))


def insert_from(source: QuerySet[Any], into: type[models.Model], /, **columns: Any) -> int:
    """`INSERT … SELECT`: each column takes an expression on `source`, or a plain value."""
    selected = {
        f"into_{name}": value
        if isinstance(value, Expression | F)
        else Value(value, output_field=into._meta.get_field(name))  # type: ignore[arg-type]
        for name, value in columns.items()
    }
    try:
        select, params = source.annotate(**selected).values(*selected).query.sql_with_params()
    except EmptyResultSet:
        return 0
    return execute(f"INSERT INTO {_target(into, columns)} {select}", params)


@models.TextField.register_lookup
class Has(Lookup[Any]):
    """`contains`, but the same on both databases: SQLite's LIKE ignores the case of ASCII."""

    lookup_name = "has"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, params = self.process_lhs(compiler, connection)
        # No stored text holds a NUL, and PostgreSQL refuses one as a parameter.
        if "\0" in self.rhs:
            return "1 = 0", ()
        if connection.vendor == "postgresql":
            return f"strpos({column}, %s) > 0", (*params, self.rhs)
        # GLOB finds the first letter sooner than `instr` does, ten times so if it is ASCII.
        return f"{column} GLOB %s", (*params, "*" + WILDCARDS.sub(r"[\1]", self.rhs) + "*")
