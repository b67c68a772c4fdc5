"""Lists as a person would type them, wherever an import reads exactly the same list back."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from common.errors import Invalid
from goldens.fields import Shape
from goldens.files.cells.tool_calls import as_tool_calls
from goldens.files.cells.turns import as_turns
from goldens.files.cells.values import as_names, as_texts, split_on


class Spelling(NamedTuple):
    write: Callable[[Any], str]
    read: Callable[[str], Any]

    def cell(self, items: list[Any]) -> str | list[Any]:
        text = self.write(items)
        # A blank cell is an absent field, and LibreOffice would drop a carriage return.
        if text.strip() and "\r" not in text:
            with suppress(Invalid):
                if self.read(text) == items:
                    return text
        return items


def _transcript(turns: list[dict[str, Any]]) -> str:
    return "\n".join(f"{turn['role']}: {turn['content']}" for turn in turns)


def _names(calls: list[dict[str, Any]]) -> str:
    return ", ".join(call["name"] for call in calls)


TAGS = Spelling(", ".join, as_names)
SPELLINGS = {
    Shape.TEXTS: Spelling(lambda texts: texts[0], partial(as_texts, split=split_on(None))),
    Shape.TOOL_CALLS: Spelling(_names, as_tool_calls),
    Shape.TURNS: Spelling(_transcript, as_turns),
}
