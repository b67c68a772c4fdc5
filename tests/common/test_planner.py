import pytest
from django.db import connection

from common import planner
from goldens.models import Revision
from tests.clients import ok
from tests.factories import add_goldens

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="PostgreSQL's planner")


def frequent(table, column):
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT most_common_vals::text FROM pg_stats WHERE tablename = %s AND attname = %s",
            [table, column],
        )
        return str(cursor.fetchone())


def test_the_planner_learns_of_a_bulk_write_at_once(api, dataset, monkeypatch):
    monkeypatch.setattr(planner, "MANY", 256)
    add_goldens(dataset, *map(str, range(300)))
    assert Revision.objects.first().batch in frequent("goldens_revision", "batch")
    path = f"/datasets/{dataset.pk}"
    copy = ok(api.post(f"{path}/duplicate", {}), 201)
    assert copy["id"] in frequent("goldens_golden", "dataset_id")
    version = ok(api.post(f"{path}/versions", {}), 201)
    assert version["id"] in frequent("goldens_versionentry", "version_id")
    ok(api.post(f"{path}/goldens/bulk", {"action": "assign", "filter": {}, "assignees": ["owner"]}))
    assert dataset.pk in frequent("review_assignment", "dataset_id")


def test_every_id_compares_as_bytes_and_needs_no_index_for_like(db):
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT DISTINCT collation_name FROM information_schema.columns"
            " WHERE character_maximum_length = 32 AND column_name ~ '(^|_)id$'"
        )
        assert cursor.fetchall() == [("C",)]
        cursor.execute("SELECT indexname FROM pg_indexes WHERE tablename = 'goldens_golden'")
        assert sorted(cursor.fetchall()) == [("goldens_golden_pkey",), ("one_per_place",)]


def test_the_planner_learns_that_goldens_were_deleted_or_came_back(api, dataset, monkeypatch):
    monkeypatch.setattr(planner, "MANY", 256)
    add_goldens(dataset, *map(str, range(300)))
    for action, share in (("delete", 1), ("restore", 0)):
        ok(api.post(f"/datasets/{dataset.pk}/goldens/bulk", {"action": action, "filter": {}}))
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT null_frac FROM pg_stats WHERE tablename = %s AND attname = %s",
                ["goldens_golden", "order"],
            )
            assert cursor.fetchone() == (share,)


def changed_in_place():
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_stat_get_xact_tuples_hot_updated('goldens_golden'::regclass)")
        return cursor.fetchone()[0]


def test_goldens_have_room_to_change_within_their_pages(api, dataset):
    add_goldens(dataset, *map(str, range(300)))
    before, body = changed_in_place(), {"action": "tag", "filter": {}, "tags": ["refund"]}
    assert ok(api.post(f"/datasets/{dataset.pk}/goldens/bulk", body))["changed"] == 300
    assert changed_in_place() - before > 200
