"""Public ids.

They are unique across installations, so an id in an export never names somebody else's golden.
They grow with time, so indexes fill at their end and `order_by("id")` is oldest first. They start
with a letter, so a spreadsheet never takes one for a number.
"""

import secrets
import time
from typing import Any

from django.db import models
from django.urls.converters import StringConverter


def new_id() -> str:
    return f"a{time.time_ns() // 1000:013x}{secrets.token_hex(4)}"


class IdConverter(StringConverter):
    regex = "[0-9a-f]{22,32}"


class IdField(models.CharField):
    """For every column that holds an id, since an index serves only joins in its own collation."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"max_length": 32, **options})

    def db_type(self, connection: Any) -> str | None:
        if connection.vendor != "postgresql":
            return super().db_type(connection)
        # Bytes compare far sooner than a language's letters. Spelt “varchar”, the column would get
        # a second index from Django, for LIKE, which this collation does not need.
        return f'character varying({self.max_length}) COLLATE "C"'


class Identified(models.Model):
    id = IdField(primary_key=True, default=new_id, editable=False)

    class Meta:
        abstract = True
