"""Deleting very many rows that nobody reads any more, while other people go on writing."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

from common import json
from common.streaming import packed_keys

AT_ONCE = 5000
STEPS_AHEAD = 200


def delete_in_steps(rows: QuerySet[Any], *dependents: Callable[[list[Any]], QuerySet[Any]]) -> None:
    """Each of `dependents` gives the rows that go with those of some keys."""
    for keys in _steps(rows):
        started = time.monotonic()
        with transaction.atomic():
            for of in dependents:
                of(keys).delete()
            rows.model._base_manager.filter(pk__in=keys).delete()
        if connection.vendor == "sqlite" and len(keys) == AT_ONCE:
            # Its lock is not fair, so other writers are given a quarter of the time.
            time.sleep((time.monotonic() - started) / 3)


def _steps(rows: QuerySet[Any]) -> Iterator[list[Any]]:
    """Chosen far ahead: to find a few, PostgreSQL may read past all that are to stay, each time."""
    while packed := packed_keys(rows.order_by()[: AT_ONCE * STEPS_AHEAD], AT_ONCE):
        yield from map(json.decode, packed)
