import threading

import pytest

from common.jobs.models import Status
from datasets.models import Hold
from evalruns.metrics.exact_match import ExactMatch
from evalruns.models import Detail, Removal, Result, Run
from evalruns.signals import run_ended
from evalruns.statistics import wilson
from tests.clients import Api, ok, refused
from tests.evalruns.factories import SuiteFactory, TargetFactory
from tests.evalruns.fakes import status
from tests.evalruns.runs.helpers import counts, finish, quiz, results, start
from tests.factories import DatasetFactory, add_goldens
from tests.jobs import work


def test_a_run_scores_the_finalized_goldens(api, dataset, suite, app):
    goldens = quiz(dataset, 4, wrong={2})
    add_goldens(dataset, "no expected output", finalized=True)
    add_goldens(dataset, "a draft")
    path = start(api, dataset, suite, label="abc123")
    assert ok(api.get(path))["status"] == "pending"
    assert results(api, path) == []

    run = finish(api, path)
    assert (run["status"], run["total"], run["completed"]) == ("succeeded", 5, 5)
    assert (counts(run), run["pass_rate"], run["label"]) == ([3, 1, 0, 1], 0.75, "abc123")
    assert run["interval"] == pytest.approx([0.3006, 0.9544], abs=1e-4)
    [metric] = run["summary"]["metrics"]
    assert (metric["mean"], metric["histogram"], metric["skipped"]) == (0.75, [1, *[0] * 8, 3], 1)
    assert 0 < run["summary"]["latency_ms"]["median"] <= run["summary"]["latency_ms"]["p95"]
    assert [each["passed"] for each in results(api, path)] == [True, True, False, True, None]
    worst = results(api, path, failures_first=True)[0]
    assert (worst["golden_id"], worst["input"]) == (goldens[2]["id"], "q2")
    assert (worst["actual_output"], worst["expected_output"]) == ("q2", "other")
    assert (worst["error"], worst["scores"][0]["score"]) == (None, 0)
    assert ok(api.get(f"{path}/results/{worst['id']}")) == worst
    assert [each["input"] for each in results(api, path, search="OTHER")] == ["q2"]
    assert len(app.calls) == 5


@pytest.mark.parametrize(
    ("passes", "trials", "interval"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))],
)
def test_wilson(passes, trials, interval):
    assert wilson(passes, trials) == pytest.approx(interval, abs=1e-4)


def test_repetitions_span_chunks_and_do_not_narrow_the_interval(api, dataset, suite, app):
    quiz(dataset, 90)
    run = finish(api, start(api, dataset, suite, repetitions=7))
    assert (run["passed"], len(app.calls), app.peak <= 4) == (630, 630, True)
    assert run["interval"] == pytest.approx(wilson(90, 90))
    assert Result.objects.filter(repetition=7).count() == 90


def test_a_filter_a_sample_and_drafts(api, dataset, suite):
    quiz(dataset, 10)
    quiz(dataset, 3, tags=["refund"])
    add_goldens(dataset, {"input": "draft", "tags": ["refund"]})
    tagged = {"filter": {"tag": "refund"}}
    assert finish(api, start(api, dataset, suite, **tagged))["completed"] == 3
    assert finish(api, start(api, dataset, suite, include_drafts=True, **tagged))["completed"] == 4
    path = start(api, dataset, suite, sample=5, repetitions=2)
    assert finish(api, path)["completed"] == 10
    assert len({each["golden_id"] for each in results(api, path)}) == 5


def test_a_run_keeps_what_it_used(api, dataset, suite, app):
    ok(api.post(f"/datasets/{dataset.pk}/columns", {"name": "Tier"}), 201)
    [golden] = add_goldens(dataset, {"input": "old", "custom_columns": {"Tier": "gold"}})
    ok(api.post(f"/datasets/{dataset.pk}/versions", {"name": "v1"}), 201)
    path = start(api, dataset, suite, version="v1", include_drafts=True)
    ok(api.patch(f"/datasets/{dataset.pk}/goldens/{golden['id']}", {"input": "new"}))
    ok(api.patch(f"/suites/{suite.pk}", {"name": "Renamed", "metrics": [{"type": "chrf"}]}))
    run = finish(api, path)
    assert (run["version"], run["lock"], run["suite_name"]) == ("v1", False, "Nightly")
    [result] = results(api, path)
    assert (result["input"], result["scores"][0]["metric"]) == ("old", "exact_match")
    assert result["golden"]["custom_columns"] == {"Tier": "gold"}
    ok(api.delete(f"/suites/{suite.pk}"), 204)
    assert ok(api.get(path))["suite"] is None


def test_another_target_and_a_suite_by_name(api, owner, dataset, suite, app, serve):
    quiz(dataset, 2)
    candidate = TargetFactory(owner=owner, url=serve(lambda call: {"answer": "no"}).url)
    body = {"suite": "Nightly", "target": candidate.pk}
    run = ok(api.post(f"/datasets/{dataset.pk}/runs", body), 202)
    assert counts(finish(api, f"/runs/{run['id']}")) == [0, 2, 0, 0]
    assert not app.calls


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({"filter": {"tag": "none"}}, "No golden matches"),
        ({"filter": {"tagg": "x"}}, "filter is not valid"),
        ({"filter": {"finalized": False}}, "Finalize some"),
        ({"version": "v9"}, "no such version"),
        ({"suite": "missing"}, "no such suite"),
        ({"target": "missing"}, "target was deleted"),
        ({"repetitions": 0}, "1"),
    ],
)
def test_a_run_that_cannot_start_says_why(api, dataset, suite, choices, words):
    quiz(dataset, 1)
    add_goldens(dataset, "draft")
    reply = api.post(f"/datasets/{dataset.pk}/runs", {"suite": suite.pk} | choices)
    assert words in refused(reply, 400)["message"]
    assert not Run.objects.exists()
    assert not Hold.objects.exists()


def test_an_empty_dataset_says_how_to_get_goldens(api, dataset, suite):
    reply = api.post(f"/datasets/{dataset.pk}/runs", {"suite": suite.pk})
    assert "Add or import" in refused(reply, 400)["message"]


@pytest.mark.parametrize("lock", [True, False])
def test_a_run_holds_its_dataset_until_it_ends(api, dataset, suite, lock):
    quiz(dataset, 1)
    path, at = start(api, dataset, suite, **({} if lock else {"lock": False})), dataset.pk
    assert path.removeprefix("/runs/") in refused(api.delete(f"/datasets/{at}"), 409)["message"]
    ok(api.post(f"/datasets/{at}/goldens", {"input": "x"}), 409 if lock else 201)
    refused(api.delete(path), 409)
    assert ok(api.post(f"{path}/cancel"))["status"] == "cancelled"
    refused(api.post(f"{path}/cancel"), 409)
    ok(api.post(f"/datasets/{at}/goldens", {"input": "y"}), 201)
    ok(api.delete(f"/datasets/{at}"), 204)
    refused(api.get(path), 404)


def test_who_may_cancel(api, dataset, suite, teammate, person):
    quiz(dataset, 1)
    other = Api(teammate)
    refused(other.post(f"{start(api, dataset, suite)}/cancel"), 403)
    for caller in (other, api, Api(person("manager"))):
        ok(caller.post(f"{start(other, dataset, suite)}/cancel"))


def test_the_end_is_signalled_with_the_final_counts(api, dataset, suite):
    quiz(dataset, 2)
    seen = []

    def note(run, **signal):
        seen.append((run.status, run.passed))

    run_ended.connect(note)
    finish(api, start(api, dataset, suite))
    ok(api.post(f"{start(api, dataset, suite)}/cancel"))
    run_ended.disconnect(note)
    assert seen == [(Status.SUCCEEDED, 2), (Status.CANCELLED, 0)]


@pytest.mark.django_db(transaction=True)
def test_results_go_with_their_run_and_their_dataset(api, dataset, suite):
    quiz(dataset, 2)
    first = start(api, dataset, suite)
    finish(api, start(api, dataset, suite))
    assert ok(api.patch(first, {"label": "kept"}))["label"] == "kept"
    ok(api.delete(first), 204)
    refused(api.get(f"{first}/results"), 404)
    work()
    assert not Removal.objects.exists()
    assert (Result.objects.count(), Detail.objects.count()) == (2, 2)
    ok(api.delete(f"/datasets/{dataset.pk}?permanent=true"), 204)
    assert (Run.objects.count(), Result.objects.count(), Detail.objects.count()) == (0, 0, 0)


def test_the_estimate_counts_the_calls_of_conversations(api, owner, app):
    dataset = DatasetFactory(owner=owner, kind="multi_turn")
    turns = [{"role": "user", "content": text} for text in "abc"]
    add_goldens(dataset, {"scenario": "s", "turns": turns}, finalized=True)
    target = TargetFactory(owner=owner, url=app.url)
    suite = SuiteFactory(owner=owner, target=target, metrics=[{"type": "latency"}], repetitions=2)
    estimate = ok(api.post(f"/datasets/{dataset.pk}/runs/estimate", {"suite": suite.pk}))
    assert (estimate["goldens"], estimate["total"], estimate["calls"]["total"]) == (1, 2, 6)
    path = start(api, dataset, suite)
    finish(api, path)
    assert len(app.calls) == 6
    assert [turn["content"] for turn in results(api, path)[0]["turns"]] == list("aabbcc")


def test_a_trial_projects_the_whole(api, owner, dataset, serve):
    quiz(dataset, 50)
    app = serve(lambda call: {"answer": "x", "used": 7})
    target = TargetFactory(owner=owner, url=app.url, output_tokens_path="used")
    suite = SuiteFactory(owner=owner, target=target, repetitions=2)
    run = finish(api, start(api, dataset, suite, trial=True))
    summary = run["summary"]
    assert (run["total"], run["lock"], summary["tokens"]["total"]) == (20, False, 140)
    seconds = pytest.approx(summary["seconds"] * 5)
    assert summary["projection"] == {"total": 100, "tokens": 700, "seconds": seconds}


def test_a_golden_over_time(api, dataset, suite, app):
    first, second = (golden["id"] for golden in quiz(dataset, 2, wrong={1}))
    for n in range(6):
        finish(api, start(api, dataset, suite, label=f"r{n}"))
    app.handler = lambda call: status(400)
    finish(api, start(api, dataset, suite, label="down"))
    finish(api, start(api, dataset, suite, trial=True))
    recent = ok(api.get(f"/datasets/{dataset.pk}/outcomes", ids=f"{first},{second},x"))["outcomes"]
    assert [each["status"] for each in recent[first]] == ["passed"] * 4 + ["errored"]
    assert (recent[second][0]["status"], recent["x"]) == ("failed", [])
    history = ok(api.get(f"/datasets/{dataset.pk}/goldens/{first}/results", page_size=3))
    assert history["count"] == 8
    assert [each["run"]["label"] for each in history["results"]] == ["", "down", "r5"]


def test_lists_take_the_same_queries_however_long(api, dataset, suite, django_assert_num_queries):
    golden = quiz(dataset, 6)[0]["id"]
    for _ in range(3):
        finish(api, path := start(api, dataset, suite))
    at = f"/datasets/{dataset.pk}"
    lists = {f"{at}/runs": 5, f"{path}/results": 7, f"{at}/goldens/{golden}/results": 8}
    for url, queries in lists.items():
        with django_assert_num_queries(queries):
            ok(api.get(url))


def test_long_texts_are_scored_aside_and_read_a_few_at_a_time(api, dataset, suite, monkeypatch):
    scored_in, measure = set(), ExactMatch.measure

    async def noting(metric, case):
        scored_in.add(threading.current_thread().name.partition("_")[0])
        return await measure(metric, case)

    monkeypatch.setattr(ExactMatch, "measure", noting)
    monkeypatch.setattr("common.portions.CHARACTERS", 10_000)
    texts = [f"{'환불' * 2000} {n}" for n in range(40)]
    add_goldens(dataset, *({"input": t, "expected_output": t} for t in texts), finalized=True)
    assert finish(api, start(api, dataset, suite, repetitions=2))["passed"] == 80
    assert scored_in == {"asyncio"}  # and not "run", the thread that makes the calls
