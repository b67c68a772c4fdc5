import pytest

from goldens import batches
from goldens.bulk import selection
from goldens.models import OpenBatch, Revision
from tests.clients import Api, ok, refused
from tests.factories import add_goldens


@pytest.fixture
def url(dataset):
    return f"/datasets/{dataset.pk}/goldens"


@pytest.fixture
def ids(dataset):
    goldens = add_goldens(dataset, "a", "b") + add_goldens(dataset, "locked", finalized=True)
    return [golden["id"] for golden in goldens]


@pytest.fixture
def bulk(api, url, ids):
    def bulk(action, by=api, **body):
        outcome = ok(by.post(f"{url}/bulk", {"action": action, **body}))
        return outcome["changed"], outcome["skipped"]

    return bulk


@pytest.fixture
def column(api, url):
    return lambda name: [golden[name] for golden in ok(api.get(url))["results"]]


def test_finalize_and_unfinalize(bulk, ids, column):
    assert bulk("finalize", filter={}) == (2, 1)
    assert bulk("unfinalize", ids=[ids[0], "unknown"]) == (1, 1)
    assert bulk("unfinalize", ids=[]) == (0, 0)
    assert column("finalized") == [False, True, True]


def test_delete_passes_over_finalized_goldens(api, bulk, dataset, column):
    assert bulk("delete", filter={}) == (2, 1)
    assert column("input") == ["locked"]
    assert ok(api.get(f"/datasets/{dataset.pk}"))["total_cases"] == 1


def test_assigning_replaces_even_the_assignee_that_selects(bulk, ids, teammate, column):
    bulk("assign", ids=ids[:2], assignees=["owner"])
    assert bulk("assign", filter={"assignee": "owner"}, assignees=["teammate"]) == (2, 0)
    assert column("assignees") == [["teammate"], ["teammate"], []]


def test_a_reviewer_finalizes_only_their_own(bulk, ids, url, person, column):
    reviewer = Api(person("reviewer"))
    bulk("assign", ids=ids[:1], assignees=["reviewer"])
    refused(reviewer.post(f"{url}/bulk", {"action": "finalize", "ids": ids[1:]}), 403)
    assert bulk("finalize", by=reviewer, filter={}) == (1, 2)
    assert column("finalized") == [True, False, True]


def test_tags_are_added_once_and_removed(bulk, ids, column):
    bulk("tag", ids=ids[:1], tags=["old", "kept"])
    assert bulk("tag", filter={}, tags=["kept"]) == (2, 1)
    assert bulk("tag", filter={"tag": "old"}, tags=["new"], remove=["old"]) == (1, 0)
    assert column("tags") == [["kept", "new"], ["kept"], ["kept"]]


def test_set_writes_revisions_in_stages(api, dataset, bulk, column, monkeypatch):
    monkeypatch.setattr(batches, "FULL_AT_CHARACTERS", 1)
    ok(api.post(f"/datasets/{dataset.pk}/columns", {"name": "Topic"}), 201)
    assert bulk("set", filter={}, field="Topic", value="x") == (2, 1)
    assert bulk("set", filter={}, field="Topic", value="x") == (0, 3)
    assert bulk("set", filter={}, field="must_pass", value=True) == (3, 0)
    assert column("custom_columns") == [{"Topic": "x"}, {"Topic": "x"}, {}]
    assert (Revision.objects.count(), OpenBatch.objects.count()) == (5, 0)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"action": "delete"}, 422),
        ({"action": "assign", "filter": {}}, 422),
        ({"action": "burn", "filter": {}}, 400),
        ({"action": "delete", "filter": {"serach": "a"}}, 400),
        ({"action": "delete", "filter": {"version": "v1"}}, 400),
        ({"action": "set", "filter": {}, "field": "input", "value": " "}, 400),
        ({"action": "set", "filter": {}, "field": "nothing", "value": "x"}, 400),
    ],
)
def test_a_bad_request_changes_nothing(api, url, ids, body, status, column):
    refused(api.post(f"{url}/bulk", body), status)
    assert column("input") == ["a", "b", "locked"]


@pytest.mark.parametrize("name", ["tag", "assignee", "import"])
def test_a_blank_filter_does_not_mean_all(api, dataset, name):
    add_goldens(dataset, "a")
    body = {"action": "delete", "filter": {name: ""}}
    refused(api.post(f"/datasets/{dataset.pk}/goldens/bulk", body), 400)


def test_a_long_action_goes_on_past_a_golden_that_is_deleted_meanwhile(api, dataset, monkeypatch):
    monkeypatch.setattr(selection, "READ_AT_ONCE", 1)
    first, second, third = (golden["id"] for golden in add_goldens(dataset, "a", "b", "c"))
    rows = selection.in_chunks(dataset.goldens.live(), "id")
    assert next(rows) == (first,)
    ok(api.delete(f"/datasets/{dataset.pk}/goldens/{second}"), 204)
    assert list(rows) == [(third,)]
