"""The goldens behind a comparison's counts, each with its old and its new result."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db.models import BinaryField, QuerySet
from django.db.models.functions import Substr

from common.paging import Page, paginate
from common.portions import portions_of
from common.prepared import Prepared
from evalruns.comparison.comparisons import Comparison
from evalruns.comparison.entries import PACKING, Entry, entries_unpack
from evalruns.comparison.models import Group, Members
from evalruns.results import Record, results_by_key
from goldens.fields import CUSTOM

ENTRIES_AT_ONCE = 100
OF_THE_GOLDEN = ("golden_id", "order", "input", "expected_output", "tags", "must_pass")
PART = Prepared(
    lambda key, group, within, start, length: _members(key, group, within).values_list(
        "count", Substr("entries", start, length, output_field=BinaryField())
    )
)


def _members(key: str, group: str, within: str) -> QuerySet[Members]:
    return Members.objects.filter(pairing=key, group=group, within=within)


class Differences:
    """One group, worst first. `within` is the key of a slice or a metric."""

    def __init__(self, comparison: Comparison, group: str = Group.BROKE, within: str = "") -> None:
        self.runs = [run for run in (comparison.run, comparison.baseline) if run]
        self.group, self.name = group, (comparison.key, str(group), within)
        self.total = 0

    def __getitem__(self, places: slice) -> list[Entry]:
        start, length = places.start * PACKING.size, (places.stop - places.start) * PACKING.size
        rows = PART.rows(*self.name, min(start + 1, 2**30), length)
        self.total, packed = rows[0] if rows else (0, b"")
        return list(entries_unpack(packed or b""))

    def count(self) -> int:
        """Known once any part has been read."""
        return self.total

    def entries(self) -> Iterator[Entry]:
        return entries_unpack(_members(*self.name).values_list("entries", flat=True).first() or b"")

    def __iter__(self) -> Iterator[Record]:
        for some in portions_of(self.entries(), ENTRIES_AT_ONCE, self._records):
            yield from filter(None, some)

    def page(self, query: Mapping[str, Any]) -> Page[Record]:
        def fetch(entries: Any) -> list[Record]:
            return list(filter(None, self._records(entries)))

        return paginate(query, self, fetch=fetch)  # type: ignore[arg-type]

    def _records(self, entries: list[Entry]) -> list[Record]:
        """An empty one where both results are gone."""
        keys = [key for entry in entries for key in (entry.old_result, entry.new_result)]
        results, differences = results_by_key(keys, self.runs), []
        for entry in entries:
            if old := results.get(entry.old_result):
                old["passes"], old["tries"] = entry.old_passes, entry.old_tries
            if new := results.get(entry.new_result):
                new["passes"], new["tries"] = entry.new_passes, entry.new_tries
            if shown := new or old:
                golden = {name: shown[name] for name in OF_THE_GOLDEN}
                golden[CUSTOM] = shown["golden"][CUSTOM]
                differences.append({**golden, "old": _side(old, golden), "new": _side(new, golden)})
            else:
                differences.append({})
        return differences


def _side(result: Record | None, golden: Record) -> Record | None:
    """Without the texts that the difference itself has, which would be most of a page's size."""
    if result:
        del result["golden"]
        for name in ("input", "expected_output"):
            if result[name] == golden[name]:
                del result[name]
    return result
