"""Goldens as the rows of a spreadsheet."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from common import json
from goldens.fields import FIELDS, Shape, Use
from goldens.files.exports.plain import SPELLINGS, TAGS
from goldens.files.exports.tables import Table
from goldens.selectors import Listing

NUMBERS = (Shape.NUMBER, Shape.COUNT)
SHORT = {"name", "source_file"}


def goldens_table(listing: Listing, *, for_people: bool) -> Table:
    """What people edit comes first; what runs fill in, and the bookkeeping, last.

    A program would rather have JSON in every cell of a column than plain text in most.
    """
    fields = FIELDS[listing.dataset.kind].values()
    common = [field.name for field in fields if field.use is Use.COMMON]
    custom = [column["name"] for column in listing.columns]
    rest = [field.name for field in fields if field.use is not Use.COMMON] + ["tags"]
    numbers = [field.name for field in fields if field.shape in NUMBERS]
    lists = {f.name: SPELLINGS[f.shape] for f in fields if f.shape in SPELLINGS} | {"tags": TAGS}
    spelled = list(lists.items()) if for_people else []
    first, last = attrgetter(*common), attrgetter(*rest)

    def rows() -> Iterator[list[Any]]:
        for golden in listing.structs():
            # As text, since a spreadsheet would round a number to 15 digits.
            for name in numbers:
                if (number := getattr(golden, name)) is not None:
                    setattr(golden, name, json.dumps(number))
            for name, spelling in spelled:
                if items := getattr(golden, name):
                    setattr(golden, name, spelling.cell(items))
            golden.tags = golden.tags or None
            yield [
                golden.id,
                str(golden.revision),
                *first(golden),
                *map(golden.custom_columns.get, custom),
                *last(golden),
                "true" if golden.finalized else "false",
                "true" if golden.must_pass else "false",
            ]

    header = ["golden_id", "golden_revision", *common, *custom, *rest, "finalized", "must_pass"]
    return Table(header, rows(), wide=_prose(listing.dataset.kind))


def template_table(kind: str) -> Table:
    """A header to fill in. It has no example row, which would be imported with the real ones."""
    fields = FIELDS[kind].values()
    labels = {f.name: str(f.label) for f in fields if f.use is Use.COMMON or f.shape is Shape.TURNS}
    return Table([*labels.values()], [], wide={labels[name] for name in _prose(kind) & {*labels}})


def _prose(kind: str) -> set[str]:
    return {field.name for field in FIELDS[kind].values() if field.use is not Use.RARE} - SHORT
