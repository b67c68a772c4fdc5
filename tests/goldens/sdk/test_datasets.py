import pytest

from datasets.models import Dataset, Hold
from goldens import batches
from goldens.models import Revision
from goldens.selectors import Listing
from tests.clients import ok
from tests.factories import DatasetFactory, UserFactory, add_goldens
from tests.sdk import Sdk

CALL = {"name": "find", "type": "FUNCTION", "inputParameters": {"orderId": 7}, "output": "ok"}
SINGLE = {
    "input": "언제 오나요?",
    "actualOutput": "",
    "expectedOutput": "On Friday",
    "context": ["two days"],
    "retrievalContext": [],
    "toolsCalled": [CALL],
    "expectedTools": [],
    "name": "due",
    "comments": "checked",
    "sourceFile": "faq.md",
    "additionalMetadata": {"teamName": {"a": None}},
    "customColumnKeyValues": {"Risk Level": "low"},
    "tokenCost": 0.002,
    "inputTokenCount": 31,
    "outputTokenCount": 0,
    "expectations": {"must": ["gives a date"], "mustNot": []},
    "expectedLabels": {"toneOfVoice": "calm"},
}


def records(dataset):
    dataset.refresh_from_db()
    return list(Listing(dataset))


def history(api, dataset, golden):
    found = ok(api.get(f"/datasets/{dataset.pk}/goldens/{golden['id']}/history"))["results"]
    return [entry["action"] for entry in reversed(found)]


def test_a_push_makes_the_dataset_and_a_pull_gives_every_field_back(sdk, workspace):
    made = sdk.push(SINGLE, {"input": "Bare"}, alias="반품 FAQ")

    dataset = Dataset.objects.get(pk=made["id"], workspace=workspace, alias="반품 FAQ")
    first, second = records(dataset)
    assert sdk.pull("반품 FAQ") == [
        {"id": first["id"], **SINGLE},
        {"id": second["id"], "input": "Bare"},
    ]
    assert first["tools_called"][0]["input_parameters"] == {"orderId": 7}
    assert first["expectations"] == {"must": ["gives a date"], "must_not": []}


def test_a_token_without_a_workspace_makes_a_personal_dataset(db):
    made = Sdk(UserFactory()).push({"input": "Q"})
    assert Dataset.objects.get(pk=made["id"]).scope == "personal"


def test_queued_goldens_are_drafts_and_are_pulled_apart(sdk):
    sdk.call("POST", "/datasets/Returns/queue", {"alias": "Returns", "goldens": [{"input": "A"}]})
    assert sdk.pull() == []
    sdk.push({"input": "B"})
    sdk.push({"input": "C"}, finalized=False)
    assert [each["input"] for each in sdk.pull()] == ["B"]
    assert [each["input"] for each in sdk.pull(query="finalized=false")] == ["A", "C"]


def test_a_rewritten_column_name_finds_its_column(sdk, dataset):
    sdk.push({"input": "A", "customColumnKeyValues": {"Risk Level": "low"}})
    sdk.push({"input": "B", "customColumnKeyValues": {"risk _level": "high", "tier": "1"}})
    assert records(dataset)[1]["custom_columns"] == {"Risk Level": "high", "tier": "1"}


@pytest.mark.parametrize("alias", ["Returns", "new"])
@pytest.mark.django_db(transaction=True)
def test_one_bad_golden_adds_nothing(sdk, dataset, alias, monkeypatch):
    monkeypatch.setattr(batches, "FULL_AT_ROWS", 2)
    goldens = [{"input": "Q", "customColumnKeyValues": {"Tier": "1"}}] * 5 + [{"input": " "}]
    error = sdk.error(400, "POST", f"/datasets/{alias}", {"goldens": goldens})
    assert error == "Nothing was added. Golden 6: input: This must not be blank."
    assert (Dataset.objects.get().columns, Revision.objects.count()) == ([], 0)


def test_a_dataset_keeps_its_kind(sdk, dataset):
    body = {"conversationalGoldens": [{"scenario": "Late"}]}
    assert "Single-turn" in sdk.error(400, "POST", "/datasets/Returns", body)


def test_a_locking_run_stops_every_write(sdk, dataset):
    [golden] = add_goldens(dataset, "Q", finalized=True)
    Hold.objects.create(run_id="r1", dataset=dataset, locks_goldens=True)
    one = f"/datasets/Returns/goldens/{golden['id']}"
    assert "r1" in sdk.error(409, "POST", "/datasets/Returns", {"goldens": [{"input": "Q"}]})
    assert "r1" in sdk.error(409, "PUT", one, {"input": "Other"})
    assert "r1" in sdk.error(409, "DELETE", one)
    assert "r1" in sdk.error(409, "DELETE", "/datasets/Returns")


def test_a_push_to_an_alias_that_ends_like_a_queue_is_refused(sdk):
    body = {"goldens": [{"input": "A"}], "finalized": True}
    assert "slash" in sdk.error(400, "POST", "/datasets/Returns/queue", body)


def test_a_version_never_changes(sdk, dataset):
    sdk.push({"input": "Old"})
    assert sdk.call("POST", "/datasets/Returns/versions", {}) == {"id": dataset.pk, "version": "v1"}
    sdk.call("PUT", f"/datasets/Returns/goldens/{sdk.pull()[0]['id']}", {"input": "New"})

    body = {"goldens": [{"input": "More"}], "version": "v1"}
    assert "“v1” is frozen" in sdk.error(409, "POST", "/datasets/Returns", body)
    frozen = sdk.call("GET", "/datasets/Returns?version=v1")
    assert (frozen["version"], frozen["goldens"]) == ("v1", [sdk.pull()[0] | {"input": "Old"}])
    [listed] = sdk.call("GET", "/datasets/Returns/versions")["versions"]
    assert listed["version"] == "v1"
    assert "v9" in sdk.error(404, "GET", "/datasets/Returns?version=v9")


def test_delete_moves_to_the_trash_but_not_for_an_alias_cut_short(sdk, dataset):
    assert "question mark" in sdk.error(400, "DELETE", "/datasets/Returns?2024")
    sdk.call("DELETE", "/datasets/Returns")
    assert Dataset.objects.get().deleted_at
    assert "Returns" in sdk.error(404, "GET", "/datasets/Returns")


def test_an_update_keeps_the_stored_spelling_and_clears_what_it_lacks(sdk, api, dataset):
    sdk.push(SINGLE)
    [before] = records(dataset)
    call = {"name": "find", "type": "FUNCTION", "inputParameters": {"order_id": 8}, "output": "ok"}
    sent = {
        "input": "New",
        "toolsCalled": [{"name": "first", "inputParameters": {"a_b": 1}}, call],
        "customColumnKeyValues": {"risk _level": "high"},
        "expectedLabels": {"tone_of_voice": "warm"},
    }
    sdk.call("PUT", f"/datasets/Returns/goldens/{before['id']}", sent)

    [after] = records(dataset)
    assert [each["input_parameters"] for each in after["tools_called"]] == [
        {"a_b": 1},
        {"orderId": 8},
    ]
    assert after["custom_columns"] == {"Risk Level": "high"}
    assert after["expected_labels"] == {"toneOfVoice": "warm"}
    assert (after["name"], after["source_file"], after["expected_output"]) == (
        "due",
        "faq.md",
        None,
    )
    assert history(api, dataset, after)[1:] == ["unfinalized", "edited", "finalized"]


def test_an_update_that_changes_nothing_writes_nothing(sdk, dataset):
    stored = {"input": "Q", "expected_tools": [{"name": "find"}], "expectations": {"should": 1}}
    [golden] = add_goldens(dataset, stored, finalized=True)
    sdk.call("PUT", f"/datasets/Returns/goldens/{golden['id']}", sdk.pull()[0])
    assert records(dataset) == [golden]


def test_only_an_editor_changes_a_finalized_golden(sdk, person, dataset):
    reviewer = Sdk(person("reviewer"))
    [golden] = add_goldens(dataset, {"input": "Q", "assignees": ["reviewer"]}, finalized=True)
    path = f"/datasets/Returns/goldens/{golden['id']}"
    reviewer.error(403, "PUT", path, {"input": "Mine"})
    reviewer.error(403, "DELETE", path)
    assert records(dataset) == [golden]
    sdk.call("DELETE", path)
    assert list(dataset.goldens.get().events.order_by("id").values_list("action", flat=True)) == [
        "finalized", "unfinalized", "deleted",
    ]  # fmt: skip


def test_turns_that_the_sdk_cannot_read_are_hidden_and_kept(sdk, owner):
    dataset = DatasetFactory(owner=owner, name="Returns", kind="multi_turn")
    system, tool = {"role": "system", "content": "Be kind"}, {"role": "tool", "content": "{}"}
    user = {"role": "user", "content": "Hi", "user_id": 7, "audio": {"url": "a.wav"}}
    reply = {"role": "assistant", "content": "Hello", "metadata": {"tryNumber": 1}}
    turns = [system, user, tool, reply]
    add_goldens(dataset, {"scenario": "S", "turns": turns, "token_cost": 1}, finalized=True)

    [pulled] = sdk.pull()
    assert pulled["turns"] == [
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": "Hello", "additionalMetadata": {"tryNumber": 1}},
    ]
    pulled["turns"][0]["content"] = "Hey"
    sdk.call("PUT", f"/datasets/Returns/goldens/{pulled['id']}", pulled)
    [after] = records(dataset)
    assert after["turns"] == [system, user | {"content": "Hey"}, tool, reply]
    assert after["token_cost"] == 1


def test_a_pull_costs_the_same_queries_at_any_size(sdk, dataset, django_assert_max_num_queries):
    sdk.push(*[SINGLE] * 300)
    with django_assert_max_num_queries(9):
        assert len(sdk.pull()) == 300
