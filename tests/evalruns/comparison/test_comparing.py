import io

import pytest
from openpyxl import load_workbook

from evalruns.comparison.models import Pairing, VerdictRefresh
from evalruns.models import Origin, Run
from tests.clients import ok, refused
from tests.evalruns.factories import SuiteFactory, TargetFactory
from tests.evalruns.fakes import echo
from tests.evalruns.runs.helpers import finish, start
from tests.factories import DatasetFactory, add_goldens


def reasons(comparison):
    return {name: count for name, count in comparison["excluded_by_reason"].items() if count}


def test_a_loss_is_called_worse_and_listed(bench, api):
    bench.add(40, lambda n: {"must_pass": n == 9})
    old = bench.run(wrong=[0])
    new = bench.run(wrong=range(1, 11))
    found = bench.compare(new)
    assert [found[name] for name in ("verdict", "compared", "broke", "fixed")] == [
        "worse",
        40,
        10,
        1,
    ]
    assert found["delta"] == pytest.approx(-9 / 40)
    assert found["p_value"] == pytest.approx(24 / 2048)
    assert found["sentence"].startswith("Worse: 97.5% to 75.0%, −22.5 points, 95% interval −")
    assert found["sentence"].endswith("10 broke, 1 was fixed.")
    assert (found["baseline"]["id"], found["baseline_source"]) == (old, "previous")
    assert (found["must_pass_failed"], found["excluded"], found["slices"]) == (1, 0, [])
    assert bench.listed(new) == [9, 1, 2, 3, 4, 5, 6, 7, 8, 10]
    assert bench.listed(new, page=3, page_size=4) == [8, 10]
    assert bench.listed(new, page=10**9) == []
    assert bench.listed(new, "fixed") == [0]
    assert bench.compare(old, baseline=new)["verdict"] == "better"

    page = ok(api.get(f"/runs/{new}/comparison/goldens", page_size=1))
    (first,) = page["results"]
    assert page["count"] == 10
    assert (first["old"]["actual_output"], first["new"]["actual_output"]) == ("q 9", "wrong 9")

    file = api.get(f"/runs/{new}/comparison/export/xlsx").getvalue()
    header, *rows = load_workbook(io.BytesIO(file)).active.values
    row = dict(zip(header, rows[0], strict=True))
    assert (len(rows), row["old actual_output"], row["new actual_output"]) == (10, "q 9", "wrong 9")
    assert row["new why"].startswith("exact_match: ")


def test_the_margin_moves_only_the_undecided(bench):
    bench.add(40)
    bench.run()
    same, one_broke = bench.run(), bench.run(wrong=[3])
    assert bench.compare(same)["sentence"].startswith("No worse: nothing broke among these 40.")
    found = bench.compare(one_broke)
    assert (found["verdict"], found["goldens_needed"]) == ("cannot_tell", 314)
    assert "1 broke, 0 were fixed" in found["sentence"]
    assert found["sentence"].endswith("About 314 goldens would settle it.")
    assert found["power"] == {
        "detectable_loss": pytest.approx(0.07, abs=1e-3),
        "goldens_for_margin": 491,
        "repetitions_for_margin": 13,
    }
    assert bench.compare(one_broke, margin=0.2)["verdict"] == "no_worse"
    assert bench.compare(one_broke, margin=0)["verdict"] == "cannot_tell"


@pytest.mark.parametrize(
    "query", ["margin=nan", "margin=2", "margin=1e-300", "baseline=x", "group=x"]
)
def test_bad_parameters_are_named(bench, api, query):
    bench.add(1)
    error = refused(api.get(f"/runs/{bench.run()}/comparison/goldens?{query}"), 400)
    assert error["details"][0]["field"] == query.split("=")[0]


def test_the_baseline_is_the_named_the_pinned_or_the_previous_run(bench, api, owner):
    bench.add(3)
    first, second = bench.run(label="v1"), bench.run()
    bench.run(trial=True)
    finish(api, start(api, bench.dataset, SuiteFactory(owner=owner, target=bench.suite.target)))
    ok(api.post(start(api, bench.dataset, bench.suite) + "/cancel"))
    last = bench.run(label="v1")

    def used(run, **query):
        found = bench.compare(run, **query)
        return found["baseline"] and (found["baseline"]["id"], found["baseline_source"])

    assert used(last) == (second, "previous")
    assert used(last, previous="false") is used(first) is None
    assert used(last, baseline="v1") == (first, "named")
    assert bench.pin(second)["suite"] == bench.pin(first)["suite"] == bench.suite.pk
    assert [each["run"] for each in ok(api.get(f"{bench.path}/baseline"))["results"]] == [first]
    assert used(last) == used(last, previous="false") == (first, "pinned")
    assert bench.compare(first)["sentence"].startswith("This run is the baseline.")
    ok(api.delete(f"{bench.path}/baseline/{bench.suite.pk}"), 204)
    assert used(last) == (second, "previous")
    ok(api.delete(f"/suites/{bench.suite.pk}"), 204)
    assert used(last) == (second, "previous")


def test_only_a_finished_run_of_the_dataset_is_a_baseline(bench, api, owner):
    bench.add(2)
    other = DatasetFactory(owner=owner)
    add_goldens(other, "q 1", finalized=True)
    foreign = finish(api, start(api, other, bench.suite))["id"]
    trial, own = bench.run(trial=True), bench.run()
    waiting = start(api, bench.dataset, bench.suite).split("/")[-1]
    for run, status in [(foreign, 400), (trial, 400), (waiting, 409)]:
        refused(api.put(f"{bench.path}/baseline", {"run": run}), status)
    refused(api.put(f"{bench.path}/baseline", {}), 422)
    refused(api.get(f"/runs/{own}/comparison", baseline=foreign), 400)
    assert bench.compare(waiting)["reason"] == "unfinished"
    ok(api.post(f"/runs/{waiting}/cancel"))
    assert (found := bench.compare(waiting))["verdict"] == "incomplete"
    assert reasons(found) == {"unfinished": 2}
    assert bench.compare(own, baseline=waiting)["verdict"] == "incomplete"


def test_the_two_rules_hold_without_a_baseline(bench):
    bench.add(10, lambda n: {"must_pass": n < 3})
    bench.change_suite(min_pass_rate=0.95, repetitions=3)
    run = bench.run(wrong=[0, 1, 1])
    found = bench.compare(run)
    assert (found["verdict"], found["compared"], found["interval"]) == (None, 0, None)
    assert (found["must_pass"], found["must_pass_failed"], found["unstable"]) == (3, 1, 2)
    assert found["broken_rules"] == [
        "1 must-pass golden did not pass.",
        "The pass rate, 90.0%, is under the suite's minimum of 95.0%.",
    ]
    assert bench.listed(run, "must_pass_failed") == [1]
    assert bench.listed(run, "unstable") == [0, 1]


def test_a_changed_test_is_listed_and_not_counted(bench, api):
    bench.add(30, lambda n: {"expected_output": ""} if n == 6 else {})
    old = bench.run()
    bench.edit(0, expected_output="another")
    bench.edit(1, input="reworded 1")
    bench.edit(2, comments="only a note", tags=["new"])
    bench.bulk("unfinalize", 3)
    bench.add(1)
    new = bench.run(wrong=[2, 30], crash=[5])
    found = bench.compare(new)
    assert reasons(found) == {"added": 1, "removed": 1, "edited": 2, "errored": 1, "skipped": 1}
    assert (found["compared"], found["broke"], found["excluded"]) == (25, 1, 6)
    listed = [bench.listed(new, group) for group in reasons(found)]
    assert (listed, found["rescorable"]) == ([[30], [3], [0, 1], [5], [6]], 1)

    again = ok(api.post(f"/runs/{old}/rescore", {"suite": bench.suite.pk}), 202)["id"]
    finish(api, f"/runs/{again}")
    assert bench.listed(new, "edited", baseline=again) == [1]


def test_only_gating_metrics_decide_what_is_comparable(bench):
    bench.add(8)
    exact, f1 = {"type": "exact_match"}, {"type": "character_f1"}
    bench.change_suite(metrics=[exact, f1])
    bench.run()
    bench.change_suite(metrics=[f1, exact | {"name": "Renamed"}, {"type": "chrf"}])
    run = bench.run(wrong=[1, 2])
    overlap, renamed = bench.compare(run)["metrics"]
    assert (renamed["label"], renamed["broke"], renamed["mean_delta"]) == ("Renamed", 2, -0.25)
    assert overlap["mean_interval"][0] < overlap["mean_delta"] < 0
    assert bench.listed(run, within=renamed["key"]) == [1, 2]

    bench.change_suite(metrics=[exact, f1 | {"gating": True}])
    found = bench.compare(bench.run(wrong=range(8)))
    assert (found["verdict"], found["reason"]) == ("incomplete", "few_compared")
    assert (reasons(found), found["rescorable"]) == ({"metrics_changed": 8}, 8)


def test_an_app_that_crashes_never_passes_and_a_retry_is_seen(bench, api):
    bench.add(40)
    bench.pin(bench.run())
    assert bench.compare(bench.run(crash=[1, 2, 3]))["reason"] == "many_errors"
    run = bench.run(crash=[1])
    assert bench.compare(run)["reason"] == "errors_could_hide_a_loss"
    assert bench.compare(run, margin=0.2)["verdict"] == "no_worse"
    bench.app.handler = echo
    ok(api.post(f"/runs/{run}/retry"), 202)
    assert bench.compare(run)["reason"] == "unfinished"
    finish(api, f"/runs/{run}")
    assert Pairing.objects.filter(run=run).count() == 1
    assert not VerdictRefresh.objects.exclude(status="pending").exists()
    assert bench.compare(run)["reason"] == "nothing_broke"


def test_repetitions_are_not_further_goldens(bench):
    bench.add(20)
    bench.pin(bench.run(repetitions=3))
    run = bench.run(wrong=[0, 1, 2, 3, 3], repetitions=3)
    found = bench.compare(run)
    assert (found["compared"], found["broke"], found["unstable"]) == (20, 4, 4)
    assert (found["delta"], found["p_value"]) == pytest.approx((-5 / 60, 0.125))
    assert bench.listed(run) == [3, 0, 1, 2]
    assert bench.compare(bench.run(crash=[0], repetitions=3))["verdict"] == "incomplete"
    assert bench.compare(bench.run())["repetitions"] == 1


def test_must_pass_goldens_are_listed_first_and_then_the_largest_falls(bench):
    bench.add(6)
    bench.bulk("set", 2, 4, field="must_pass", value=True)
    bench.pin(bench.run(repetitions=2))
    run = bench.run(wrong=[0, 1, 1, 2, 3, 4, 4], repetitions=2)
    assert bench.listed(run) == bench.listed(run, within="metric:exact_match") == [4, 2, 1, 0, 3]


def test_a_slice_can_be_worse_while_the_whole_is_not(bench, api):
    for name in ("Tier", "Ticket"):
        ok(api.post(f"{bench.path}/columns", {"name": name}), 201)
    bench.add(
        60,
        lambda n: {
            "input": f"환불 {n}" if n % 2 else f"refund {n}",
            "tags": ["all", "refund" if n < 10 else "shipping"],
            "custom_columns": {"Tier": "gold" if n % 3 else "free", "Ticket": f"T-{n}"},
        },
    )
    bench.run(wrong=range(50, 60))
    run = bench.run(wrong=range(10))
    found = bench.compare(run)
    assert (found["verdict"], found["reason"], found["delta"]) == ("worse", "slice_fell", 0)
    assert found["sentence"].startswith("Worse in “refund”: 100.0% to 0.0% of 10 goldens.")
    worst, *others = found["slices"]
    assert (worst["name"], worst["worse"]) == ("refund", True)
    assert worst["adjusted_p_value"] == pytest.approx(6 * 2 / 1024)
    assert {each["name"]: each["compared"] for each in others if not each["worse"]} == {
        "shipping": 50, "Korean": 30, "Not Korean": 30, "Tier: gold": 40, "Tier: free": 20,
    }  # fmt: skip
    assert bench.listed(run, within="column:Tier:free") == [0, 3, 6, 9]


def test_a_release_candidate_is_never_the_previous_run_of_a_regular_one(bench, api, owner):
    def previous(run):
        found = bench.compare(run)["baseline"]
        return found and found["id"]

    bench.add(3)
    staging = TargetFactory(owner=owner, name="Staging", url=bench.app.url).pk
    early, early_again = bench.run(target=staging), bench.run(target=staging)
    nightly, candidate, second = bench.run(), bench.run(target=staging), bench.run(target=staging)
    named_own = bench.run(target=bench.suite.target_id)
    assert (previous(early_again), previous(nightly)) == (early, None)
    assert previous(candidate) == previous(second) == previous(named_own) == nightly
    assert previous(bench.run()) == named_own
    scheduled = bench.run(target=staging)
    Run.objects.filter(pk=scheduled).update(origin=Origin.SCHEDULE)
    assert previous(scheduled) == second

    points = ok(api.get(f"{bench.path}/trend"))["points"]
    assert [point["candidate"] for point in points[1:4]] == ["Staging", None, "Staging"]
    assert not any(point["suite_changed"] for point in points)


def test_a_golden_that_moved_is_still_paired(bench):
    bench.add(8, lambda n: {"tags": ["first"] * (n < 2)})
    before = bench.run()
    bench.bulk("unfinalize", 0, 1)
    bench.bulk("delete", 0, 1)
    bench.bulk("restore", 0)
    bench.edit(0, comments="now the last")
    after = bench.run(wrong=[0])
    assert (bench.listed(after, within="tag:first"), bench.listed(after, "removed")) == ([0], [1])
    assert bench.listed(before, "fixed", baseline=after, within="tag:first") == [0]
    assert bench.compare(before, baseline=after)["compared"] == 7


def test_a_side_repeats_only_the_texts_that_were_different(bench, api):
    bench.add(1)
    bench.run()
    bench.edit(0, expected_output="corrected")
    [edited] = ok(api.get(f"/runs/{bench.run()}/comparison/goldens", group="edited"))["results"]
    assert (edited["expected_output"], edited["old"]["expected_output"]) == ("corrected", "q 0")
    assert not {"input", "expected_output", "golden"} & edited["new"].keys()


def test_a_long_text_is_cut_in_the_workbook_and_whole_in_the_csv(bench, api):
    long = "😀" * 20_000 + " 0"
    bench.add(1, lambda n: {"input": long})
    bench.run()
    path = f"/runs/{bench.run(wrong=[0])}/comparison/export"
    book = load_workbook(io.BytesIO(api.get(f"{path}/xlsx").getvalue()))
    assert book.active["B2"].value.startswith("😀" * 16_000 + "… [Cut short")
    assert long in api.get(f"{path}/csv").getvalue().decode()


def test_a_small_slice_is_found_among_hundreds_of_larger_ones(bench):
    def golden(n):
        columns = {f"c{k}": str((n + k) % 5) for k in range(45)}
        return {"custom_columns": columns, "tags": ["rare"] * (n < 15)}

    bench.add(100, golden)
    bench.run()
    slices = bench.compare(bench.run(wrong=range(15)))["slices"]
    assert (len(slices), slices[0]["key"], slices[0]["worse"]) == (200, "tag:rare", True)
