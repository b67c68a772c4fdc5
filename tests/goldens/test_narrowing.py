"""Sorting, the editor's filters and counts, and the bulk actions that build on them."""

import unicodedata

import pytest

from datasets.models import Hold
from tests.clients import Api, ok, refused, signed_in
from tests.factories import DatasetFactory, add_goldens
from tests.images import png


@pytest.fixture
def path(dataset):
    add_goldens(
        dataset,
        {"input": "b", "tags": ["x", "y"], "custom_columns": {"Level": "10", "Topic": "환불"}},
        {"input": "C", "token_cost": 10, "custom_columns": {"Level": "", "Topic": "환불\n정책"}},
        {"input": "a", "token_cost": 2.5, "tags": ["y"], "custom_columns": {"Level": "2"}},
        {"input": "가", "assignees": ["owner"], "custom_columns": {"Level": "Hard"}},
    )
    return f"/datasets/{dataset.pk}/goldens"


@pytest.fixture
def inputs(api, path):
    return lambda **query: "".join(each["input"] for each in ok(api.get(path, **query))["results"])


@pytest.fixture
def bulk(api, path):
    return lambda action, **body: api.post(f"{path}/bulk", {"action": action, "filter": {}, **body})


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"sort": "input"}, "abC가"),
        ({"sort": "-input", "page_size": 2, "page": 2}, "ba"),
        ({"sort": "-order"}, "가aCb"),
        ({"sort": "token_cost"}, "aCb가"),
        ({"sort": "custom_columns.Level"}, "가abC"),
        ({"sort": "-custom_columns.Level"}, "ba가C"),
        ({"sort": "-tags"}, "abC가"),
        ({"column": "topic", "value": unicodedata.normalize("NFD", "환불")}, "b"),
        ({"column": "Level", "value": "HARD"}, "가"),
        ({"column": "Level", "value": "1"}, ""),
        ({"column": "Topic", "value": "10"}, ""),
        ({"column": "Level"}, "C"),
        ({"assigned": "false"}, "bCa"),
        ({"review": "waiting"}, "가"),
    ],
)
def test_a_list_is_sorted_and_filtered(inputs, api, dataset, query, expected):
    assert inputs(**query) == expected
    if "review" not in query:
        ok(api.post(f"/datasets/{dataset.pk}/versions"), 201)
        assert inputs(**query, version="v1") == expected


def test_only_a_columns_own_value_sorts_by_it(inputs, dataset):
    values = {"z": "same", "y": "SAME", "x": "1E1", "w": "9", "v": "Same"}
    add_goldens(
        dataset,
        *({"input": k, "custom_columns": {"Kind": v, "Next": k}} for k, v in values.items()),
    )
    assert inputs(sort="custom_columns.Kind") == "zyvwxbCa가"


@pytest.mark.parametrize(
    "query",
    [{"sort": "context"}, {"sort": "custom_columns.Gone"}, {"column": "Gone"}, {"value": "x"}],
)
def test_an_unknown_name_is_refused_but_the_page_still_opens(api, path, dataset, owner, query):
    refused(api.get(path, **query), 400)
    assert signed_in(owner).get(f"/datasets/{dataset.pk}", query).context["setup"]["first"] is None


def test_the_page_comes_with_its_rows(path, dataset, owner, django_assert_max_num_queries):
    add_goldens(dataset, *map(str, range(60)))
    client = signed_in(owner)
    with django_assert_max_num_queries(18):
        first = client.get(f"/datasets/{dataset.pk}").context["setup"]["first"]
    assert (first["count"], len(first["results"])) == (64, 50)


def test_counts_and_common_values(api, path, bulk):
    ok(bulk("finalize", filter={"tag": "y"}))
    ok(bulk("delete", filter={"column": "Level"}))
    counts = ok(api.get(f"{path}/counts"))
    assert [counts[name] for name in ("all", "mine", "finalized", "deleted")] == [3, 1, 2, 1]
    tags = [{"value": "y", "count": 2}, {"value": "x", "count": 1}]
    assert ok(api.get(f"{path}/values"))["values"] == tags
    assert ok(api.get(f"{path}/values", of="Topic"))["values"] == [{"value": "환불", "count": 1}]


def test_a_deleted_golden_is_not_counted_as_mine(api, path, bulk):
    ok(bulk("delete", filter={"assignee": "owner"}))
    assert ok(api.get(f"{path}/counts"))["mine"] == 0


def test_statuses_are_only_of_this_datasets_goldens(api, path, stranger):
    [foreign] = add_goldens(DatasetFactory(owner=stranger), "Q")
    own = ok(api.get(path))["results"][3]
    reply = ok(api.get(f"{path}/statuses", ids=f"{foreign['id']},{own['id']}"))
    assert reply["statuses"] == {own["id"]: {"status": "waiting", "twice": False}}


@pytest.mark.parametrize(("sort", "taken"), [("", "bC"), ("input", "ba")])
def test_a_limit_takes_the_first_as_listed(bulk, inputs, sort, taken):
    outcome = ok(bulk("finalize", filter={"finalized": False, "sort": sort}, limit=2))
    assert outcome == {"changed": 2, "skipped": 0}
    assert inputs(finalized="true") == taken


def test_deleted_goldens_come_back_last(api, bulk, inputs, dataset, path):
    ok(bulk("delete", filter={"tag": "x"}))
    ok(bulk("delete", filter={"tag": "y"}))
    assert (inputs(), inputs(deleted="true")) == ("C가", "ab")
    exported = api.get(f"/datasets/{dataset.pk}/export/csv", deleted="true")
    assert len(b"".join(exported.streaming_content).splitlines()) == 3
    refused(bulk("finalize", filter={"deleted": True}), 400)

    hold = Hold.objects.create(run_id="a" * 22, dataset=dataset, locks_goldens=True)
    refused(bulk("restore"), 409)
    hold.delete()
    assert ok(bulk("restore")) == {"changed": 2, "skipped": 0}
    listed = ok(api.get(path))
    assert [(g["input"], g["order"]) for g in listed["results"]][2:] == [("b", 4), ("a", 5)]
    assert listed["count"] == 4
    assert ok(api.post(f"{path}/bulk", {"action": "restore", "ids": []}))["changed"] == 0


def test_copies_outlast_their_source(api, bulk, dataset, owner, client):
    image = ok(api.upload(f"/datasets/{dataset.pk}/images", file=png()), 201)
    ok(bulk("set", field="comments", value=image["placeholder"]))
    ok(bulk("finalize"))
    ok(api.delete(f"/datasets/{dataset.pk}/columns/{dataset.columns[1]['id']}"), 204)
    target = DatasetFactory(owner=owner, scope="personal")
    add_goldens(target, {"input": "Own", "custom_columns": {"LEVEL": "0"}})

    assert ok(bulk("copy", filter={"tag": "x"}, to=target.pk))["changed"] == 1
    ok(api.delete(f"/datasets/{dataset.pk}?permanent=true"), 204)
    copy = ok(api.get(f"/datasets/{target.pk}/goldens"))["results"][1]
    assert (copy["tags"], copy["finalized"]) == (["x", "y"], False)
    assert copy["custom_columns"] == {"LEVEL": "10"}
    assert client.get(image["url"]).status_code == 200


def test_copying_needs_a_dataset_of_the_kind_that_one_may_edit(
    bulk, owner, teammate, stranger, path
):
    refused(bulk("copy", to=DatasetFactory(owner=owner, kind="multi_turn").pk), 400)
    refused(bulk("copy", to=DatasetFactory(owner=stranger).pk), 404)
    theirs = DatasetFactory(owner=teammate)
    refused(bulk("copy", to=theirs.pk), 403)
    body = {"action": "copy", "filter": {}, "to": theirs.pk}
    assert ok(Api(teammate).post(f"{path}/bulk", body))["changed"] == 4
