"""A download is written whole to a temporary file, and only then sent.

Streaming from the database would let slow clients hold every thread, and would turn a late
refusal into a short file with status 200.
"""

import re
import tempfile
from collections.abc import Callable, Collection
from contextlib import ExitStack
from functools import partial
from typing import IO

from django.http import FileResponse
from django.utils.translation import gettext as _

from common.errors import Invalid
from common.text import composed
from datasets.workspaces.actions import Action
from datasets.workspaces.actor import Actor
from datasets.workspaces.audit import audit_record
from goldens.files.exports.formats import FORMATS, RECORD_FORMATS, TABLE_FORMATS
from goldens.files.exports.sheets import goldens_table
from goldens.files.exports.tables import Table
from goldens.selectors import Listing

MAX_STEM = 60  # of four bytes each, within the 255 bytes that file systems allow


def goldens_export(*, actor: Actor, listing: Listing, format: str) -> FileResponse:
    require_format(format, FORMATS)
    dataset, version = listing.dataset, listing.version and listing.version.name
    audit_record(
        actor=actor, action=Action.EXPORTED, subject=dataset, format=format, version=version
    )
    name = f"{dataset.name} {version or ''}"
    if format in TABLE_FORMATS:
        table = goldens_table(listing, for_people=format == "xlsx")
        return table_download(name=name, format=format, table=table)
    return download(name=name, format=format, write=partial(RECORD_FORMATS[format].write, listing))


def table_download(*, name: str, format: str, table: Table) -> FileResponse:
    require_format(format, TABLE_FORMATS)
    return download(name=name, format=format, write=partial(TABLE_FORMATS[format].write, table))


def require_format(format: str, formats: Collection[str]) -> None:
    if format not in formats:
        message = _("The format must be one of: %(formats)s.")
        raise Invalid(message % {"formats": ", ".join(formats)}, field="format")


def download(*, name: str, format: str, write: Callable[[IO[bytes]], None]) -> FileResponse:
    """`name` may be any text, and has no extension."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.TemporaryFile(buffering=1 << 18))
        write(file)
        file.seek(0)
        on_failure.pop_all()  # from here the response closes it
    return FileResponse(
        file,
        as_attachment=True,
        filename=f"{_stem(name)}.{format}",
        content_type=FORMATS[format].content_type,
        headers={"Cache-Control": "no-store"},
    )


def _stem(name: str) -> str:
    words = re.findall(r"[\w.()-]+", composed(name))
    return " ".join(words)[:MAX_STEM].strip(" .-") or "export"
