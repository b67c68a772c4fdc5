"""A first look at an uploaded file: how it reads, and what each column would become."""

import hashlib
from dataclasses import asdict, replace
from itertools import islice
from time import monotonic
from typing import Any

from django.db.models import Q

from common import json
from common.jobs.models import Status
from datasets.models import Dataset
from datasets.workspaces.actor import Actor
from goldens.files.choices import Choices
from goldens.files.mapping import Mapping
from goldens.files.models import Import, Upload
from goldens.files.readers import open_table
from goldens.files.readers.table import ABSENT, Fault, Row, Table
from goldens.files.report import excerpt
from goldens.files.targets import vocabulary
from goldens.files.uploads import upload_open

ROWS_SHOWN = 5
ROWS_SAMPLED = 200
SAMPLES = 3
COUNT_SECONDS = 1


def upload_preview(*, actor: Actor, upload: Upload, choices: Choices) -> dict[str, Any]:
    dataset = upload.dataset
    words = vocabulary(dataset, {}, None)
    with upload_open(upload) as file, open_table(file, choices.layout, words) as table:
        earlier = _earlier(actor, dataset, table)
        mapping = Mapping(dataset, table, replace(choices, mapping=_remembered(earlier, table)))
        top = list(map(_shown, islice(table.rows, ROWS_SAMPLED)))
        rows, is_estimate = _count(table, len(top))
    readable = [row["cells"] for row in top if row["error"] is None]
    # In our own export, a context that is plain text is one item.
    separator = (
        earlier.choices["context_separator"] if earlier and not mapping.is_own_export else None
    )
    return {
        "format": table.format,
        **asdict(table.layout),
        "sheets": table.sheets,
        "header_is_guess": table.header_is_guess and earlier is None,
        "is_own_export": mapping.is_own_export,
        "is_deepeval": mapping.is_deepeval,
        "is_remembered": earlier is not None,
        "context_separator": separator,
        "rows": rows,
        "rows_is_estimate": is_estimate,
        "above_header": [_shown(row) for row in table.above_header[-ROWS_SHOWN:]],
        "first_rows": top[:ROWS_SHOWN],
        "columns": [
            {
                "header": column.header,
                "is_unnamed": column.place in table.unnamed,
                "samples": _samples(readable, column.place),
                "target": None if column.rivals_for else column.as_mapped,
                "rivals_for": column.rivals_for or None,
            }
            for column in mapping.columns
        ],
    }


def signature(dataset: Dataset, table: Table) -> str:
    """The same for the next file of this sort."""
    return hashlib.sha256(json.encode([dataset.kind, *sorted(table.headers)])).hexdigest()


def _earlier(actor: Actor, dataset: Dataset, table: Table) -> Import | None:
    """The last import of such a file into this dataset, or by this person."""
    # Files without a header all have the same made-up names, whatever they hold.
    if len(table.unnamed) == len(table.headers):
        return None
    same = Import.objects.filter(
        Q(dataset=dataset)
        | Q(created_by=actor.user, dataset__in=Dataset.objects.visible_to(actor)),
        signature=signature(dataset, table),
        status=Status.SUCCEEDED,
        dry_run=False,
    )
    return same.order_by("id").last()


def _remembered(earlier: Import | None, table: Table) -> dict[str, str | None]:
    return {h: to for h, to in earlier.mapping.items() if h in table.headers} if earlier else {}


def _count(table: Table, rows: int) -> tuple[int, bool]:
    """Counting a huge file would keep the person waiting, so its size gives an estimate."""
    deadline = monotonic() + COUNT_SECONDS
    while more := sum(1 for _row in islice(table.rows, 1000)):
        rows += more
        if monotonic() > deadline and 0 < (progress := table.progress()) < 1:
            return int(float(f"{rows / progress:.2g}")), True
    return rows, False


def _shown(row: Row) -> dict[str, Any]:
    number, cells = row
    if isinstance(cells, Fault):
        return {"row": number, "cells": [], "error": cells.message}
    return {"row": number, "cells": list(map(_text, cells)), "error": None}


def _samples(rows: list[list[str]], place: int) -> list[str]:
    texts = dict.fromkeys(cells[place] for cells in rows)
    return [text for text in texts if text.strip()][:SAMPLES]


def _text(cell: Any) -> str:
    return "" if cell is ABSENT else excerpt(cell)
