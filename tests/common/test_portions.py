import msgspec
import pytest

from common import portions
from common.portions import portions_of

LONG = "x" * (portions.CHARACTERS // 5 - 10)


class Holder(msgspec.Struct):
    text: str


def sizes(items, most=100, **read):
    found = list(portions_of(items, most, **read))
    assert read or [item for some in found for item in some] == items
    return list(map(len, found))


@pytest.mark.parametrize(
    "row", [LONG, (1, None, LONG.encode()), [{"turns": [{"content": LONG}]}], (Holder(LONG),)]
)
def test_long_rows_come_a_few_at_a_time(row):
    assert sizes([row] * 28) == [16, 5, 5, 2]


@pytest.mark.parametrize(
    ("count", "expected"), [(0, []), (3, [3]), (16, [16]), (220, [16, 100, 100, 4])]
)
def test_short_rows_come_as_many_as_allowed(count, expected):
    assert sizes([(n, None) for n in range(count)]) == expected


def test_the_size_follows_the_rows():
    assert sizes(["a"] * 16 + [LONG] * 105 + ["a"] * 106) == [16, 100, 5, 5, 100, 1]


def test_long_rows_are_noticed_between_short_ones():
    assert sizes([LONG, "a"] * 50)[1] <= 10


def test_a_row_longer_than_a_portion_comes_alone():
    assert sizes([LONG * 6] * 18) == [16, 1, 1]


def test_what_is_looked_up_counts():
    assert sizes(range(27), read=lambda keys: [(key, LONG) for key in keys]) == [16, 5, 5, 1]


def test_a_row_may_be_nested_to_any_depth():
    row = [LONG]
    for _ in range(1500):
        row = [row]
    assert portions.fitting([row], 100) == 5
