"""One golden in a list of differences, packed to a fixed size so that a page is a slice."""

from collections import defaultdict
from collections.abc import Iterator
from struct import Struct
from typing import NamedTuple

PACKING = Struct("<qHHqHH")

Weight = tuple[float, ...]


class Entry(NamedTuple):
    """For each run: the result to show (0 for none), and its passes of so many decided tries."""

    old_result: int
    old_passes: int
    old_tries: int
    new_result: int
    new_passes: int
    new_tries: int


class Entries:
    """A list that stays packed while it grows: the heaviest first, and equals as they came."""

    def __init__(self) -> None:
        self._by_weight: dict[Weight, bytearray] = defaultdict(bytearray)

    def add(self, packed: bytes, weight: Weight = ()) -> None:
        self._by_weight[weight] += packed

    def __len__(self) -> int:
        return sum(map(len, self._by_weight.values())) // PACKING.size

    def __bytes__(self) -> bytes:
        return b"".join(self._by_weight[each] for each in sorted(self._by_weight, reverse=True))


def entries_unpack(packed: bytes | memoryview) -> Iterator[Entry]:
    return map(Entry._make, PACKING.iter_unpack(packed))
