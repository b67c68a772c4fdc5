"""The order of a list. Only a short key goes through the sorter, never a golden's whole text."""

from typing import Any

from django.db.models import F, FloatField, Func, OrderBy, TextField, Value
from django.db.models.functions import Left, Lower, NullIf
from django.utils.translation import gettext as _

from common.errors import Invalid
from goldens.columns import column_id_of
from goldens.fields import CUSTOM, FIELDS, Shape
from goldens.tags import NO_TAGS

KEY_LENGTH = 100
STATE_KEYS = {
    "order": F("order"),
    "finalized": F("finalized"),
    "must_pass": F("must_pass"),
    "edited": F("revision_id"),
    "tags": NullIf("tags", Value(NO_TAGS), output_field=TextField()),
}
TEXT_SHAPES = (Shape.PROMPT, Shape.TEXT)
NUMBER_SHAPES = (Shape.NUMBER, Shape.COUNT)


class StoredValue(Func):
    """A field or custom value of a row's revision. The path holds only our own names and ids."""

    output_field = TextField()

    def __init__(self, *path: str) -> None:
        super().__init__("revision__content", dotted=".".join(path), listed=",".join(path))

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "NULLIF(json_extract(%(expressions)s, '$.%(dotted)s'), '')"
        return self.as_sql(compiler, connection, template=template)

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "NULLIF(%(expressions)s::json #>> '{%(listed)s}', '')"
        return self.as_sql(compiler, connection, template=template)


class ColumnStart(Func):
    """The start of a custom value, in any letter case.

    Sorting reads it twice, and PostgreSQL cuts it from the folded text (see `search`) in a third
    of the time that parsing the JSON takes.
    """

    output_field = TextField()

    def __init__(self, column_id: str) -> None:
        super().__init__(StoredValue(CUSTOM, column_id), "revision__folded", column_id=column_id)

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return compiler.compile(Left(self.source_expressions[0], KEY_LENGTH))

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        folded, params = compiler.compile(self.source_expressions[1])
        onwards = f"left(split_part({folded}, '{self.extra['column_id']}', 2), {KEY_LENGTH})"
        return f"substring({onwards} from '^[^A-Z]+')", params


class LeadingNumber(Func):
    """The number that a text starts with, or 0: it puts 2 before 10, as a spreadsheet does."""

    output_field = FloatField()
    template = "CAST(%(expressions)s AS REAL)"

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        number = r"^ *[-+]?[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]{1,3})?"
        found = f"substring(%(expressions)s from '{number}|^')"
        template = f"regexp_replace({found}, '^$', '0')::numeric"
        return self.as_sql(compiler, connection, template=template)


def sort_keys(kind: str, columns: list[dict[str, str]], sort: str) -> list[OrderBy]:
    """Empty values come last, in either direction."""
    name = sort.removeprefix("-")
    if name == "order":  # never empty, and saying so would keep the index from being used
        return [OrderBy(F("order"), descending=name != sort)]
    keys = _keys(kind, columns, name)
    return [OrderBy(key, descending=name != sort, nulls_last=True) for key in keys]


def _keys(kind: str, columns: list[dict[str, str]], name: str) -> list[Any]:
    if name in STATE_KEYS:
        return [STATE_KEYS[name]]
    if name.startswith(f"{CUSTOM}."):
        key = column_id_of(columns, name.removeprefix(f"{CUSTOM}."), field="sort")
        start = ColumnStart(key)
        return [LeadingNumber(start), Lower(start)]
    shape = FIELDS[kind][name].shape if name in FIELDS[kind] else None
    if shape in TEXT_SHAPES:
        return [Lower(Left(StoredValue(name), KEY_LENGTH))]
    if shape in NUMBER_SHAPES:
        return [LeadingNumber(StoredValue(name))]
    raise Invalid(_("Goldens cannot be sorted by “%(name)s”.") % {"name": name}, field="sort")
