import pytest
from django.utils import timezone

from datasets.models import Hold
from evalruns.models import Detail, Result, Run
from evalruns.suites.models import Suite
from goldens.models import Image
from tests.clients import Api, ok, refused, signed_in
from tests.evalruns.factories import SuiteFactory
from tests.factories import UserFactory, add_goldens
from tests.jobs import work
from tests.sdk import PNG, Sdk, case, metric, upload


def results(api, run_id, **query):
    return ok(api.get(f"/runs/{run_id}/results", **query))["results"]


# Among many goldens they are looked up by digest; a few are simply read.
@pytest.mark.parametrize("others", [0, 50])
def test_batches_become_one_run_matched_to_the_goldens_that_its_inputs_name(
    sdk, api, dataset, others
):
    add_goldens(dataset, *map(str, range(others + 1)))
    one, _twin, _same = add_goldens(dataset, {"input": "One", "tags": ["a"]}, "Two", "Two")
    cases = [case(" One\n"), case("Two", False), case("New", expectedOutput="Own"), case("One")]
    run_id = upload(sdk, cases, dataset, size=3, identifier="nightly", hyperparameters={"t": "0.2"})

    run = ok(api.get(f"/runs/{run_id}"))
    assert (run["status"], run["total"], run["passed"], run["failed"]) == ("succeeded", 4, 3, 1)
    assert (run["label"], run["hyperparameters"]) == ("nightly", {"t": "0.2"})
    found = results(api, run_id)
    assert [(each["golden_id"], each["repetition"], each["tags"]) for each in found] == [
        (one["id"], 1, ["a"]), (one["id"], 2, ["a"]), (None, 1, []), (None, 1, []),
    ]  # fmt: skip
    assert found[2]["scores"] == [
        {
            "metric": "Exact Match",
            "score": 0,
            "passed": False,
            "reason": "Because",
            "errored": False,
        }
    ]
    assert [each["expected_output"] for each in results(api, run_id, search="NEW")] == ["Own"]


def test_a_result_shows_what_its_case_expected(sdk, api, dataset):
    [golden] = add_goldens(dataset, {"input": "Q", "expected_output": "Edited since"})
    [result] = results(api, upload(sdk, [case("Q", expectedOutput="As pulled")], dataset))
    assert (result["golden_id"], result["expected_output"]) == (golden["id"], "As pulled")


def test_a_run_of_a_version_is_matched_in_that_version(sdk, api, dataset):
    [golden] = add_goldens(dataset, "Old")
    sdk.call("POST", "/datasets/Returns/versions")
    ok(api.patch(f"/datasets/{dataset.pk}/goldens/{golden['id']}", {"input": "New"}))
    run_id = upload(sdk, [case("Old")], dataset, datasetVersion="v1")
    assert [(each["golden_id"], each["revision"]) for each in results(api, run_id)] == [
        (golden["id"], 1)
    ]


def test_errors_spans_and_metrics_that_decide_nothing(sdk, api):
    broken = {"name": "Judge", "threshold": 0.5, "success": False, "error": "No key"}
    measured = {"name": "Length", "score": 0.3}
    trace = {"toolSpans": [{"name": "find", "metricsData": [metric(False)]}]}
    cases = [
        case("A", False, metricsData=[broken]),
        case("B\0", metricsData=[metric(), metric(), metric(False, "Shaky", flaky=True)]),
        case("C", False, trace=trace, expectationsData={"success": True, "score": 1}),
        case("\ud83d", metricsData=[measured]) | {"success": None},
    ]
    run_id = upload(sdk, cases, size=3)

    found = results(api, run_id)
    assert [each["status"] for each in found] == ["errored", "passed", "failed", "skipped"]
    assert (found[0]["error"], found[1]["input"]) == ("Judge: No key", "B\ufffd")
    metrics = ok(api.get(f"/runs/{run_id}"))["summary"]["metrics"]
    assert {each["name"]: each["gating"] for each in metrics} == {
        "Judge": True, "Exact Match": True, "Exact Match (2)": True, "Shaky": False,
        "Expectations": True, "find: Exact Match": True, "Length": False,
    }  # fmt: skip


def test_an_app_that_raised_is_an_error_and_no_failure(sdk, api):
    trace = {"status": "ERRORED", "baseSpans": [{"name": "app", "error": "Timeout"}]}
    [result] = results(api, upload(sdk, [case("Q", False, metricsData=[], trace=trace)]))
    assert (result["status"], result["error"]) == ("errored", "Timeout")


def test_both_kinds_in_one_upload_become_two_runs(sdk, api, dataset):
    turns = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
    talk = {"name": "talk", "success": True, "metricsData": [metric()], "turns": turns}
    first = {"testCases": [case("Q")], "conversationalTestCases": [talk], "testPassed": 3}
    run_id = sdk.call("POST", "/test-run", first | {"datasetId": dataset.pk})["id"]
    sdk.call("PUT", "/test-run", {"testRunId": run_id, "conversationalTestCases": [talk]})

    runs = ok(api.get("/uploaded-runs"))["results"]
    assert [(run["status"], run["total"], run["dataset"]) for run in runs] == [
        ("succeeded", 2, None), ("succeeded", 1, dataset.pk),
    ]  # fmt: skip
    assert [(each["input"], each["turns"]) for each in results(api, run_id)] == [("Hi", turns)] * 2


def test_runs_with_the_same_metrics_share_a_suite_and_a_verdict(sdk, api, dataset):
    inputs = [f"Q{n}" for n in range(12)]
    add_goldens(dataset, *inputs)
    official = upload(sdk, [case(text) for text in inputs], dataset, official=True)
    upload(sdk, [case(text, False) for text in inputs], dataset)
    other = upload(sdk, [case("Q0", metricsData=[metric(name="Other")])], dataset)
    suite_id = Run.objects.get(pk=official).suite_id
    ok(api.patch(f"/suites/{suite_id}", {"margin": 0.1}))
    cases = [case(text, False, expectedOutput="Own" if text == "Q0" else None) for text in inputs]
    run_id = upload(sdk, [*cases, case("Unknown")], dataset)

    comparison = ok(api.get(f"/runs/{run_id}/comparison"))
    assert (comparison["verdict"], comparison["compared"], comparison["broke"]) == ("worse", 11, 11)
    assert dataset.baselines.get().run_id == official
    assert Run.objects.get(pk=run_id).plan.margin == 0.1
    assert Run.objects.get(pk=other).suite_id != suite_id
    assert ok(api.get("/suites"))["count"] == 0
    refused(
        api.post(f"/datasets/{dataset.pk}/runs", {"suite": suite_id, "include_drafts": True}), 400
    )


def test_a_worse_upload_raises_the_datasets_alerts(sdk, api, dataset, serve):
    receiver, inputs = serve(lambda call: "ok"), [f"Q{n}" for n in range(12)]
    add_goldens(dataset, *inputs)
    alert = {"channel": "webhook", "url": receiver.url, "events": ["worse"]}
    ok(api.post(f"/datasets/{dataset.pk}/alerts", alert), 201)
    upload(sdk, [case(text) for text in inputs], dataset)
    run_id = upload(sdk, [case(text, False) for text in inputs], dataset, size=5)
    work()
    assert [call.json["run"]["id"] for call in receiver.calls] == [run_id]


def test_official_without_the_right_to_pin_says_so_and_keeps_the_run(teammate, dataset):
    body = {"testCases": [case("Q")], "testPassed": 1, "datasetId": dataset.pk, "official": True}
    assert "is saved, but" in Sdk(teammate).error(403, "POST", "/test-run", body)
    assert (Run.objects.get().status, dataset.baselines.count()) == ("succeeded", 0)


def test_an_upload_that_stops_ends_as_incomplete_and_holds_nothing(sdk, api, dataset):
    add_goldens(dataset, *"ABCD")
    upload(sdk, [case(text) for text in "ABCD"], dataset)
    run_id = upload(sdk, [case(text) for text in "ABCD"], dataset, size=3, batches=0)
    work()
    assert (Run.objects.get(pk=run_id).status, Hold.objects.count()) == ("running", 0)

    Run.objects.filter(pk=run_id).update(leased_until=timezone.now())
    work()
    run = ok(api.get(f"/runs/{run_id}"))
    assert (run["status"], run["error"]) == ("failed", "The upload stopped after 3 of 4 results.")
    assert ok(api.get(f"/runs/{run_id}/comparison"))["verdict"] == "incomplete"
    sdk.error(409, "PUT", "/test-run", {"testRunId": run_id, "testCases": [case("D")]})
    refused(api.post(f"/runs/{run_id}/retry"), 409)


def test_uploaded_answers_can_be_scored_again(sdk, api, owner, dataset):
    add_goldens(dataset, {"input": "Q", "expected_output": "Said"})
    run_id = upload(sdk, [case("Q", False), case("New", expectedOutput="Other")], dataset)
    again = ok(api.post(f"/runs/{run_id}/rescore", {"suite": SuiteFactory(owner=owner).pk}), 202)
    work()
    assert [each["status"] for each in results(api, again["id"])] == ["passed", "failed"]


def test_a_personal_run_is_its_uploaders_alone(db, owner):
    loner = UserFactory()
    run_id = upload(Sdk(loner), [case("Q")], datasetId="gone")
    assert signed_in(loner).get(f"/runs/{run_id}").status_code == 200
    refused(Api(owner).get(f"/runs/{run_id}"), 404)
    assert ok(Api(owner).get("/uploaded-runs"))["count"] == 0


def test_a_prompt_among_the_hyperparameters_is_recorded_as_its_text(sdk, api):
    assert sdk.call("GET", "/prompts/a/b/commits") == {"commits": []}
    sdk.call(
        "POST", "/prompts", {"alias": "a/b", "messages": [{"role": "system", "content": "Hi"}]}
    )
    [commit] = sdk.call("GET", "/prompts/a/b/commits")["commits"]
    run_id = upload(sdk, [case("Q")], hyperparameters={"p": {"id": commit["hash"], "type": "LIST"}})
    assert ok(api.get(f"/runs/{run_id}"))["hyperparameters"] == {"p": "system: Hi"}


def test_the_results_of_a_run_with_no_dataset_go_with_its_workspace(sdk, person, workspace):
    upload(sdk, [case("Q")])
    ok(Api(person("owner", "head")).delete(f"/workspaces/{workspace.pk}"), 204)
    work()
    assert (Result.objects.count(), Detail.objects.count()) == (0, 0)


@pytest.mark.parametrize("what", ["run", "dataset"])
@pytest.mark.django_db(transaction=True)
def test_a_runs_images_and_text_go_with_it(sdk, api, dataset, what):
    mapping = {"a": PNG, "b": {"dataBase64": "aGk=", "filename": "terms.pdf"}}
    run_id = upload(
        sdk, [case("[DEEPEVAL:IMAGE:a] [DEEPEVAL:PDF:b]", imagesMapping=mapping)], dataset
    )
    image = Image.objects.get(uses__is_saved=True)
    assert results(api, run_id)[0]["input"].startswith(f"{image.placeholder} [terms.pdf: ")

    ok(
        api.delete(
            f"/runs/{run_id}" if what == "run" else f"/datasets/{dataset.pk}?permanent=true"
        ),
        204,
    )
    work()
    assert (Image.objects.count(), Detail.objects.count()) == (0, 0)
    assert Suite.objects.exists() is (what == "run")


def test_the_list_costs_the_same_queries_at_any_length(
    sdk, api, dataset, django_assert_max_num_queries
):
    for each in [dataset, None] * 4:
        upload(sdk, [case("Q")], each)
    with django_assert_max_num_queries(6):
        assert ok(api.get("/uploaded-runs"))["count"] == 8


def test_a_score_that_no_sum_can_hold_is_refused_by_name(sdk):
    cases = [case("One", metricsData=[metric(score=1e308)])]
    assert "score" in sdk.error(422, "POST", "/test-run", {"testCases": cases})
