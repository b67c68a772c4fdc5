"""The goldens that a bulk action is about."""

from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any

from django.utils.translation import gettext as _
from msgspec.structs import replace

from common import json
from common.errors import Invalid
from common.portions import portions_of
from common.streaming import packed_keys
from datasets.models import Dataset
from goldens.filters import GoldenFilter, narrowed, ordered
from goldens.models import Golden, GoldenQuerySet

MAX_IDS = 10_000
READ_AT_ONCE = 500


def selection(
    dataset: Dataset,
    *,
    ids: Collection[str] | None = None,
    by: GoldenFilter | None = None,
    limit: int | None = None,
    deleted: bool = False,
) -> GoldenQuerySet:
    """`limit` takes the first that match, in the filter's order."""
    goldens = dataset.goldens.deleted() if deleted else dataset.goldens.live()
    if by is None:
        return goldens.filter(pk__in=ids or ())
    if by.version:
        raise Invalid(_("A frozen version cannot be changed."), field="filter")
    if by.deleted and not deleted:
        raise Invalid(_("Bring deleted goldens back before changing them."), field="filter")
    matching = narrowed(goldens, dataset, by, dataset.columns)
    if limit is None or limit >= matching.count():
        return matching
    # Settled now, since the action may change which goldens come first.
    first = ordered(matching, dataset, replace(by, deleted=deleted), dataset.columns)
    if not (by.sort or deleted):
        return matching.filter(order__lte=first.values_list("order", flat=True)[limit - 1])
    if limit > MAX_IDS:
        message = _("Take at most the first %(limit)s goldens of a sorted list, or all of them.")
        raise Invalid(message % {"limit": f"{MAX_IDS:,}"}, field="limit")
    return goldens.filter(pk__in=list(first.values_list("id", flat=True)[:limit]))


def in_chunks(goldens: GoldenQuerySet, *fields: str) -> Iterator[tuple[Any, ...]]:
    """Each golden's values, in order. No cursor stays open, so the caller may write meanwhile."""

    def read(ids: list[str]) -> list[tuple[Any, ...]]:
        rows = Golden.objects.filter(pk__in=ids).order_by("order")
        return list(rows.values_list("order", *fields))

    # Chosen once: asked for each chunk, the filter could go through the whole dataset each time.
    packed = packed_keys(goldens.order_by("order"), READ_AT_ONCE)
    for some in portions_of(chain.from_iterable(map(json.decode, packed)), READ_AT_ONCE, read):
        yield from (row[1:] for row in some if row[0] is not None)  # unless deleted since
