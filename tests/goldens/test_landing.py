"""While a long batch adds its goldens, other people go on writing."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from common.sql import execute
from goldens.batches import Batch, next_order
from goldens.models import OpenBatch
from tests.clients import ok, refused
from tests.factories import add_goldens

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def copy(api, dataset, monkeypatch):
    """Copies all goldens to their own dataset, and calls `meanwhile` as the copies are added."""
    add = Batch._add

    def elsewhere(meanwhile):
        try:
            execute("SET lock_timeout = '30s'")  # Waiting for the batch would never end.
            meanwhile()
        finally:
            connection.close()

    def copy(meanwhile):
        def add_and_call(batch, first, finalized):
            monkeypatch.setattr(Batch, "_add", add)
            add(batch, first, finalized)
            with ThreadPoolExecutor() as pool:
                pool.submit(elsewhere, meanwhile).result()

        monkeypatch.setattr("goldens.batches.PROGRESS_EVERY", 2)
        monkeypatch.setattr(Batch, "_add", add_and_call)
        body = {"action": "copy", "filter": {}, "to": dataset.pk}
        return api.post(f"/datasets/{dataset.pk}/goldens/bulk", body)

    if connection.vendor != "postgresql":
        pytest.skip("SQLite has one writer at a time")
    return copy


def listed(api, dataset):
    goldens = ok(api.get(f"/datasets/{dataset.pk}/goldens"))["results"]
    return [(golden["order"], golden["input"]) for golden in goldens]


def test_what_others_add_or_bring_back_comes_after_it(api, dataset, copy):
    url = f"/datasets/{dataset.pk}"
    *_, c, d = add_goldens(dataset, *"abcd")
    version = ok(api.post(f"{url}/versions"), 201)["id"]
    ok(api.post(f"{url}/goldens/bulk", {"action": "delete", "ids": [c["id"], d["id"]]}))

    def meanwhile():
        assert listed(api, dataset) == [(0, "a"), (1, "b")]
        ok(api.post(f"{url}/goldens/bulk", {"action": "restore", "ids": [d["id"]]}))
        ok(api.post(f"{url}/versions/{version}/restore"))
        ok(api.post(f"{url}/goldens", {"input": "e"}), 201)

    ok(copy(meanwhile))
    assert listed(api, dataset) == list(enumerate("ababdce"))
    assert ok(api.get(url))["total_cases"] == 7


def test_a_cancelled_one_gives_its_places_back(api, dataset, copy):
    add_goldens(dataset, *"ab")

    def cancel():
        ok(api.delete(f"/bulk-actions/{OpenBatch.objects.get().pk}"), 204)

    refused(copy(cancel), 409)
    assert (listed(api, dataset), next_order(dataset)) == ([(0, "a"), (1, "b")], 2)
