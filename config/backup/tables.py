"""Any model's rows, to and from lines of JSON that are the same for SQLite and PostgreSQL."""

from collections.abc import Iterator
from typing import IO, Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast

from common import json
from common.portions import portions_of
from common.sql import execute, insert_rows
from common.streaming import converted_rows
from config.backup.archive import Table

Model = type[models.Model]

# Values that JSON and both databases take as they are. A JSON column travels as its text, which
# keeps its numbers exact, and its `null` apart from NULL.
PLAIN = (
    models.BooleanField,
    models.CharField,
    models.FloatField,
    models.IntegerField,
    models.JSONField,
    models.TextField,
)
ROWS_AT_ONCE = 500


def stored_models() -> dict[str, Model]:
    """By table, and as the database has them now, which may be behind the code."""
    loader = MigrationLoader(connection)
    applied = [step for step in loader.applied_migrations if step in loader.graph.nodes]
    found = loader.project_state(applied).apps.get_models(include_auto_created=True)
    return {m._meta.db_table: m for m in found if m._meta.managed and not m._meta.proxy}


def fields_of(model: Model) -> dict[str, Any]:
    return {str(f.column): f for f in model._meta.local_concrete_fields if not f.generated}


def table_write(model: Model, file: IO[bytes]) -> Table:
    fields, count = fields_of(model), 0
    selected = [
        Cast(field.name, models.TextField())
        if isinstance(field, models.JSONField)
        else field.attname
        for field in fields.values()
    ]
    for row in converted_rows(model._base_manager.order_by().values_list(*selected)):
        file.write(json.encode(row) + b"\n")
        count += 1
    return Table(columns=list(fields), rows=count, last_id=_last_id(model))


def table_load(model: Model, table: Table, file: IO[bytes]) -> None:
    fields = fields_of(model)
    rows = _rows([fields[name] for name in table.columns], file)
    for some in portions_of(rows, ROWS_AT_ONCE):  # Django's SQLite cursor keeps all it is given
        insert_rows(model, table.columns, some)
    if table.last_id:
        _count_on_from(model, table.last_id)


def _rows(fields: list[Any], file: IO[bytes]) -> Iterator[list[Any]]:
    database = connections[DEFAULT_DB_ALIAS]  # not the proxy, which is slow for every value
    targets = enumerate(map(_target, fields))
    converted = [(at, field) for at, field in targets if not isinstance(field, PLAIN)]
    for line in file:
        row = json.decode(line)
        for at, field in converted:
            if row[at] is not None:
                row[at] = field.get_db_prep_value(field.to_python(row[at]), database)
        yield row


def _target(field: Any) -> Any:
    return _target(field.target_field) if field.is_relation else field


def _last_id(model: Model) -> int | None:
    if not (field := model._meta.auto_field):
        return None
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(query, [table, field.column])
        else:
            cursor.execute("SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s", [table])
        given = cursor.fetchone()[0]
    # On PostgreSQL, a row that was given its id does not move the sequence.
    return max(given or 0, model._base_manager.aggregate(last=models.Max("pk"))["last"] or 0)


def _count_on_from(model: Model, last_id: int) -> None:
    table, column = model._meta.db_table, model._meta.pk.column
    if connection.vendor == "postgresql":
        execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [table, column, last_id])
    else:
        execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
        execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last_id])
