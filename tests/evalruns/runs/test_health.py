"""Findings from runs, and erasing a text from everything, results included."""

import subprocess
import sys

import pytest
from django.apps import apps
from django.conf import settings
from django.db import connection

from datasets.workspaces.actor import Actor
from datasets.workspaces.models import AuditEntry
from evalruns.models import Result, State
from goldens.batches import Batch, NewState
from goldens.tags import tags_pack
from tests.clients import Api, ok, refused
from tests.evalruns.factories import TargetFactory
from tests.evalruns.fakes import FakeServer
from tests.evalruns.runs.helpers import finish, quiz, results, start
from tests.factories import DatasetFactory, add_goldens
from tests.goldens.files import importing
from tests.goldens.health.checking import check, fix, health, places, qa, rows
from tests.jobs import work
from tests.sdk import Sdk, case, metric, upload

pytestmark = pytest.mark.django_db(transaction=True)

ADDRESS = "Very.Private@corp.kr"


def test_goldens_that_always_fail_or_flip(api, dataset, suite):
    goldens = quiz(dataset, 4, wrong=[0])
    for failing in ([], [1], [2]):
        assert check(api, dataset) == []
        run = finish(api, start(api, dataset, suite))
        Result.objects.filter(run=run["id"], order__in=failing).update(state=State.FAILED)
        assert health(api, dataset)["stale"]
    found = check(api, dataset)
    assert places(found) == [("always_fails", [0]), ("flaky", [1])]
    assert [each["passes"] for each in found] == [[False] * 3, [True, False, True]]
    cure = {"finalized": False, "expected_output": "q0"}
    ok(api.patch(f"/datasets/{dataset.pk}/goldens/{goldens[0]['id']}", cure))
    assert places(check(api, dataset)) == [("flaky", [1])]


def test_two_releases_that_disagree_are_not_a_flip(api, owner, dataset, suite, serve):
    quiz(dataset, 1)
    candidate = TargetFactory(owner=owner, url=serve(lambda call: {"answer": "wrong"}).url)
    choices = ({}, {"target": candidate.pk}, {})
    assert [finish(api, start(api, dataset, suite, **c))["passed"] for c in choices] == [1, 0, 1]
    assert check(api, dataset) == []


def tables_holding(text):
    rows = {m._meta.label: str(list(m._base_manager.values_list())) for m in apps.get_models()}
    return {label for label, values in rows.items() if text.lower() in values.lower()}


def files_holding(text):
    """Read by another process, since closing the file here would drop SQLite's locks on it."""
    script = (
        "import pathlib, sys\n"
        "for f in pathlib.Path(sys.argv[1]).rglob('*'):\n"
        "    if f.is_file() and sys.argv[2].encode() in f.read_bytes().lower(): print(f.name)"
    )
    command = [sys.executable, "-c", script, settings.DATA_DIR, text.lower()]
    return subprocess.run(command, capture_output=True, check=True).stdout.split()


def test_erasing_leaves_the_text_nowhere(api, dataset, suite, teammate):
    if connection.vendor == "sqlite":  # as in most builds, so that old writes leave their traces
        connection.cursor().execute("PRAGMA secure_delete=OFF")
    path = f"/datasets/{dataset.pk}"
    first, gone = add_goldens(
        dataset, qa(f"메일은{ADDRESS}입니다"), qa(f"{'long ' * 5000}{ADDRESS}")
    )
    add_goldens(
        dataset, qa(f"Another\n{ADDRESS.upper()}", "Not.very.privat@corp.kr"), finalized=True
    )
    golden = f"{path}/goldens/{first['id']}"
    ok(api.delete(f"{path}/goldens/{gone['id']}"), 204)
    ok(api.patch(golden, {"additional_metadata": {"from": [ADDRESS]}, "tags": [ADDRESS]}))
    comment = ok(api.post(f"{golden}/comments", {"text": f"Deleted: {ADDRESS} " * 300}), 201)
    ok(api.delete(f"{golden}/comments/{comment['id']}"), 204)
    ok(api.post(f"{golden}/comments", {"text": f"Is {ADDRESS} real?"}), 201)
    assign = {"action": "assign", "ids": [first["id"]], "assignees": ["owner", "teammate"]}
    ok(api.post(f"{path}/goldens/bulk", assign | {"twice": 1}))
    decision = {"revision": 2, "verdict": "approve", "note": ADDRESS, "changes": {"name": ADDRESS}}
    ok(Api(teammate).put(f"{golden}/decision", decision))
    ok(api.post(f"{path}/versions", {"note": ADDRESS}), 201)
    importing.run(api, dataset, f"input,must_pass\n{ADDRESS},\nBad,{ADDRESS}\n", dry_run=True)
    run = start(api, dataset, suite, include_drafts=True, lock=False)
    finish(api, run)
    ok(api.put(f"{path}/baseline", {"run": run.removeprefix("/runs/")}))
    later = start(api, dataset, suite, include_drafts=True, lock=False)
    finish(api, later)
    ok(api.get(f"{later}/comparison"))
    finding = check(api, dataset, kind="personal_data")[0]
    assert len(tables_holding(ADDRESS)) >= 9
    assert files_holding(ADDRESS)

    waiting = start(api, dataset, suite, lock=False)
    refused(fix(api, dataset, finding, "mask", erase=True), 409)
    ok(api.post(f"{waiting}/cancel"))
    ok(fix(api, dataset, finding, "mask", erase=True))
    assert tables_holding(ADDRESS) == set()
    work()
    assert files_holding(ADDRESS) == []

    ok(api.get(f"{later}/comparison"))
    assert results(api, run)[0]["actual_output"] == "메일은[EMAIL]입니다"
    other = rows(api, dataset)[1]
    assert (other["input"], other["finalized"]) == ("Another\n[EMAIL]", True)
    assert ok(api.get(f"{path}/goldens", search="[email]"))["count"] == 2
    (erasure,) = ok(api.get(f"{path}/health/erasures"))["results"]
    assert (erasure["status"], erasure["created_by"]) == ("succeeded", "owner")
    assert AuditEntry.objects.get(action="goldens.erased").details["sorts"] == ["email"]


def test_erasing_reaches_what_uploads_and_automations_keep(api, owner, dataset, suite, settings):
    settings.PRIVATE_HOSTS = ["127.0.0.1"]
    path, sdk, question = f"/datasets/{dataset.pk}", Sdk(owner), f"Mail {ADDRESS}"
    (golden,) = add_goldens(dataset, qa(question), finalized=True)
    ok(api.patch(f"{path}/goldens/{golden['id']}", {"tags": [ADDRESS]}))
    prompt = sdk.call("POST", "/prompts", {"alias": "support", "text": f"Sign as {ADDRESS}"})
    facts = {"identifier": ADDRESS, "hyperparameters": {"prompt": {"id": prompt["promptId"]}}}
    with FakeServer(lambda call: {}) as receiver:
        hook = {"channel": "webhook", "url": receiver.url, "events": ["ended"]}
        ok(api.post(f"{path}/alerts", hook), 201)
        for passed in (True, False):
            said = {"actualOutput": ADDRESS, "metricsData": [metric(passed, reason=ADDRESS)]}
            own = case(f"Its own {ADDRESS}", tags=[ADDRESS], metadata={ADDRESS: [ADDRESS]})
            run = f"/runs/{upload(sdk, [case(question, passed, **said), own], dataset, **facts)}"
            work()
    ok(api.get(f"{run}/comparison"))
    ok(api.put(f"{run}/results/{results(api, run)[0]['id']}/label", {"cause": "golden"}))
    timing = {"suite": suite.pk, "every_minutes": 60, "filter": {"search": ADDRESS}}
    ok(api.post(f"{path}/schedules", timing), 201)
    version = ok(api.post(f"{path}/versions", {"name": ADDRESS}), 201)
    ok(api.delete(f"{path}/versions/{version['id']}"), 204)
    file = importing.a_file("input\nPlain\n", f"{ADDRESS}.csv")
    importing.finish(api, ok(api.upload(f"{path}/imports", file=file), 202))
    staged = Batch(Actor(owner), dataset)  # of a bulk action whose server has died
    staged.add({"input": question}, NewState(tags=tags_pack([ADDRESS])))
    staged.stage()
    (finding,) = check(api, dataset, kind="personal_data")
    assert {label.partition(".")[2] for label in tables_holding(ADDRESS)} >= {
        *("Run", "Result", "Detail", "Prompt", "Decision"),
        *("Delivery", "Schedule", "AuditEntry", "Import", "StagedState"),
    }

    arriving = upload(sdk, [case("One"), case(question)], dataset, size=1, batches=0)
    assert arriving in refused(fix(api, dataset, finding, "mask", erase=True), 409)["message"]
    ok(api.post(f"/runs/{arriving}/cancel"))
    ok(fix(api, dataset, finding, "mask", erase=True))
    assert tables_holding(ADDRESS) == set()
    work()
    assert files_holding(ADDRESS) == []
    assert [each["input"] for each in results(api, run)] == ["Mail [EMAIL]", "Its own [EMAIL]"]
    assert ok(api.get(f"{run}/comparison"))["broke"] == 1


def test_erasing_reaches_the_results_of_a_run_that_was_just_deleted(api, owner, dataset):
    add_goldens(dataset, qa(f"Mail {ADDRESS}"))
    run = upload(Sdk(owner), [case(ADDRESS)], dataset)
    (finding,) = check(api, dataset, kind="personal_data")
    ok(api.delete(f"/runs/{run}"), 204)
    assert "evalruns.Detail" in tables_holding(ADDRESS)

    ok(fix(api, dataset, finding, "mask", erase=True))

    assert tables_holding(ADDRESS) == set()


def test_erasing_spares_other_values_and_other_datasets(api, dataset):
    others = "jkim@corp.kr, lee.kim@corp.kr, kim@corp.kr.jp, 9010-2345-6789"
    add_goldens(dataset, qa("kim@corp.kr or 010-2345-6789"), qa(others, "kim@corp.kr. 01023456789"))
    copy = ok(api.post(f"/datasets/{dataset.pk}/duplicate"), 201)
    ok(fix(api, dataset, check(api, dataset)[0], "mask", erase=True))
    row = rows(api, dataset)[1]
    assert (row["input"], row["expected_output"]) == (others, "[EMAIL]. [PHONE]")
    assert b"kim@corp.kr or" in api.get(f"/datasets/{copy['id']}/goldens").content


@pytest.mark.parametrize(("role", "teammates"), [("manager", "[EMAIL]"), ("member", ADDRESS)])
def test_erasing_reaches_the_uploads_with_no_dataset_that_one_may_delete(
    person, teammate, stranger, role, teammates
):
    eraser = person(role)
    api, dataset = Api(eraser), DatasetFactory(owner=eraser)
    add_goldens(dataset, qa(f"Mail {ADDRESS}"))
    runs = {sender: upload(Sdk(sender), [case(ADDRESS)]) for sender in (eraser, teammate, stranger)}

    ok(fix(api, dataset, check(api, dataset)[0], "mask", erase=True))

    kept = [results(Api(sender), f"/runs/{run}")[0]["input"] for sender, run in runs.items()]
    assert kept == ["[EMAIL]", teammates, ADDRESS]
