"""Search runs over a folded copy of each revision's text.

Folded text has no capital letters, so capitals can mark where each piece comes from and never
match a search: Z starts a piece of a built-in field, and a custom value follows its column's id.
"""

import re
import unicodedata
import zlib
from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import Q, TextField, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import Exact, LessThan, Regex

from common.text import fold
from goldens.fields import CUSTOM
from goldens.stored import Stored

# Starts a text that is not all ASCII, so that a search in Korean skips the others unread.
BEYOND_ASCII = "ZZ"


class ThenRegex(Regex):
    """`regex`, for the rows that a `has` before it has let through.

    PostgreSQL tries first the condition with the fewest operators, so this has more than `has`.
    """

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, params = self.process_lhs(compiler, connection)
        return f"({column} ~ %s)::integer > 0", (*params, self.rhs)


TextField.register_lookup(ThenRegex, "then_regex")


def search_text(stored: Stored) -> str:
    pieces = []
    for name, value in stored.items():
        if type(value) is str:
            pieces += ["Z", fold(value)]
        elif name == CUSTOM:
            for column_id, text in value.items():
                if text:
                    pieces += [column_id, fold(text)]
        else:
            for text in _texts(value):
                pieces += ["Z", fold(text)]
    text = "".join(pieces)
    return text if text.isascii() else BEYOND_ASCII + text


def prompt_digest(stored: Stored) -> int:
    """Lets an import find goldens by their prompt, in any Unicode form or kind of line break."""
    prompt = unicodedata.normalize("NFC", stored.get("input") or stored.get("scenario") or "")
    return zlib.crc32(prompt.encode().replace(b"\r", b"").replace(b"\n", b"")) >> 1


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, dict):
        is_turn = "content" in value  # whose role is not text that anybody wrote
        yield from _texts([v for key, v in value.items() if not (is_turn and key == "role")])


def matching(term: str, *, shown: Collection[str] = (), hidden: Collection[str] = ()) -> Q:
    """Rows whose revision holds `term`. Of these column ids, the `hidden` ones' values never do."""
    term = fold(term)
    found = Q() if term.isascii() else Q(revision__folded__startswith=BEYOND_ASCII)
    found &= Q(revision__folded__has=term)
    if not hidden or "\0" in term:
        return found

    def place(text: str) -> StrIndex:
        return StrIndex("revision__folded", Value(text))

    # Most hits come before any hidden value, which is much quicker to see than the pattern is.
    early = Q(*(Q(LessThan(place(term), place(key))) | Q(Exact(place(key), 0)) for key in hidden))
    pattern = f"({'|'.join(['Z', *shown])})[^A-Z]*{re.escape(term)}"
    return found & (early | Q(revision__folded__then_regex=pattern))


def holding(column_id: str, value: str) -> Q:
    """Rows whose custom column has this whole value, in any letter case or Unicode form."""
    if not value:
        return ~Q(revision__folded__has=column_id)
    start = column_id + fold(value)
    whole = f"{re.escape(start)}(?![^A-Z])"
    return Q(revision__folded__has=start) & Q(revision__folded__then_regex=whole)
