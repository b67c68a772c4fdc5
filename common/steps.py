"""Deleting very many rows that nobody reads any more, while other people go on writing."""

import time
from collections.abc import Callable
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

AT_ONCE = 5000


def delete_in_steps(rows: QuerySet[Any], *dependents: Callable[[list[Any]], QuerySet[Any]]) -> None:
    """Each of `dependents` gives the rows that go with those of some keys."""
    while keys := list(rows.order_by().values_list("pk", flat=True)[:AT_ONCE]):
        started = time.monotonic()
        with transaction.atomic():
            for of in dependents:
                of(keys).delete()
            rows.model._base_manager.filter(pk__in=keys).delete()
        if connection.vendor == "sqlite" and len(keys) == AT_ONCE:
            # Its lock is not fair, so other writers are given a quarter of the time.
            time.sleep((time.monotonic() - started) / 3)
