"""Taking rows a portion at a time: hundreds where their texts are short, and a few where long.

A row's length is known only once it has been read, so each portion is sized by the one before.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

CHARACTERS = 1_000_000
FIRST = 16  # rows, until their length is known
WEIGHED = 7  # rows of a portion, since weighing all would slow down the short ones


def portions(take: Callable[[int], list[T]], most: int) -> Iterator[list[T]]:
    """`take` gives so many of the next rows, and fewer only at the end."""
    size = min(FIRST, most)
    while some := take(size):
        is_last = len(some) < size
        yield some
        if is_last:
            return
        size = fitting(some, most)  # only now, so that what the caller has added to them counts


def portions_of(
    items: Iterable[Any], most: int, read: Callable[[list[Any]], list[Any]] = list
) -> Iterator[list[Any]]:
    """`read` looks up the texts of some items, and gives one row for each."""
    rest = iter(items)
    return portions(lambda size: (some := list(islice(rest, size))) and read(some), most)


def fitting(rows: Sequence[Any], most: int) -> int:
    """How many rows like these make a portion."""
    sample = rows[:: -(len(rows) // WEIGHED | 1)]  # An odd step meets both of two that alternate.
    return max(1, min(most, CHARACTERS * len(sample) // (_length(sample) + 1)))


def _length(values: Iterable[Any]) -> int:
    """Without recursion, since a file's cell may be nested as deeply as Python allows."""
    total, found = 0, list(values)
    for value in filter(None, found):
        if isinstance(value, (str, bytes)):
            total += len(value)
        elif isinstance(value, (list, tuple)):
            found += value
        elif isinstance(value, dict):
            found += value.values()
        elif isinstance(value, msgspec.Struct):
            found += msgspec.structs.astuple(value)
    return total
