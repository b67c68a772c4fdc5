from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from playwright.sync_api import expect

from datasets.workspaces.actor import Actor
from datasets.workspaces.services import member_remove, workspace_delete
from evalruns.automations.jobs import schedules_fire
from evalruns.automations.models import Schedule
from evalruns.automations.timing import DAY, Timing
from evalruns.models import Run
from tests.browser import check_page, sign_in
from tests.clients import Api, ok, refused
from tests.evalruns.factories import SuiteFactory
from tests.evalruns.runs.helpers import quiz
from tests.factories import DatasetFactory
from tests.jobs import work

NOON = datetime(2030, 1, 7, 12, tzinfo=UTC)


@pytest.fixture
def at(monkeypatch):
    """Sets the clock to so long after `NOON`, and lets the schedules have their turn."""

    def at(**since):
        monkeypatch.setattr("django.utils.timezone.now", lambda: NOON + timedelta(**since))
        schedules_fire()

    monkeypatch.setattr("django.utils.timezone.now", lambda: NOON)
    return at


def hourly(api, dataset, suite, **settings):
    body = {"suite": suite.pk, "every_minutes": 60, **settings}
    return f"/schedules/{ok(api.post(f'/datasets/{dataset.pk}/schedules', body), 201)['id']}"


def test_it_fires_an_interval_after_creation_with_its_choices(at, api, dataset, suite):
    quiz(dataset, 3)
    path = hourly(api, dataset, suite, sample=2, label="hourly")
    assert ok(api.get(path))["next_run_at"] == "2030-01-07T13:00:00Z"
    at(minutes=59)
    assert not Run.objects.exists()
    at(minutes=60, seconds=1)
    at(minutes=60, seconds=2)
    work()
    schedule = ok(api.get(path))
    run = schedule["last_run"]
    assert (Run.objects.count(), schedule["next_run_at"]) == (1, "2030-01-07T14:00:00Z")
    assert (run["passed"], run["label"], run["lock"]) == (2, "hourly", False)
    assert (run["origin"], run["created_by"]) == ("schedule", "owner")


def test_it_makes_up_one_run_and_never_overlaps_itself(at, api, dataset, suite):
    quiz(dataset, 1)
    path = hourly(api, dataset, suite)
    at(hours=9, minutes=30)
    at(hours=9, minutes=31)
    assert ok(api.get(path))["next_run_at"] == "2030-01-07T22:00:00Z"
    at(hours=10)
    assert "has not ended" in ok(api.get(path))["problem"]
    refused(api.post(f"{path}/run"), 409)
    assert Run.objects.count() == 1
    work()
    at(hours=11)
    assert (Run.objects.count(), ok(api.get(path))["problem"]) == (2, "")


def test_many_workers_fire_it_once(transactional_db, at, api, dataset, suite):
    quiz(dataset, 1)
    path = hourly(api, dataset, suite)
    Schedule.objects.update(next_run_at=NOON)

    def worker(_):
        schedules_fire()
        connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(worker, range(6)))
    assert (Run.objects.count(), ok(api.get(path))["problem"]) == (1, "")


def test_it_says_why_it_could_not_run_and_tries_again(at, api, dataset, suite):
    path = hourly(api, dataset, suite)
    at(hours=1)
    schedule = ok(api.get(path))
    assert "no golden to run" in schedule["problem"]
    assert (schedule["problem_at"], schedule["enabled"]) == ("2030-01-07T13:00:00Z", True)


def test_pause_resume_change_and_delete(at, api, dataset, suite):
    quiz(dataset, 1)
    path = hourly(api, dataset, suite, label="kept")
    assert ok(api.patch(path, {"enabled": False}))["next_run_at"] is None
    at(hours=5, minutes=10)
    assert ok(api.patch(path, {"enabled": True}))["next_run_at"] == "2030-01-07T18:00:00Z"
    assert not Run.objects.exists()
    changed = ok(api.patch(path, {"cron": "0 9 * * *", "timezone": "Asia/Seoul"}))
    assert (changed["every_minutes"], changed["label"]) == (None, "kept")
    assert changed["next_run_at"] == "2030-01-08T00:00:00Z"
    ok(api.post(f"{path}/run"), 202)
    assert ok(api.get(f"/suites/{suite.pk}/schedules"))["results"][0]["cron"] == "0 9 * * *"
    refused(api.delete(f"/suites/{suite.pk}"), 409)
    ok(api.delete(path), 204)
    assert Run.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_it_rests_while_its_dataset_is_in_the_trash(at, api, dataset, suite):
    quiz(dataset, 1)
    hourly(api, dataset, suite)
    ok(api.delete(f"/datasets/{dataset.pk}"), 204)
    at(hours=2)
    assert not Run.objects.exists()
    ok(api.delete(f"/datasets/{dataset.pk}?permanent=true"), 204)
    assert not Schedule.objects.exists()


def test_an_orphan_pauses_until_somebody_takes_over(at, api, dataset, suite, teammate, workspace):
    quiz(dataset, 1)
    ok(api.put(f"/datasets/{dataset.pk}/editors", {"usernames": ["teammate"]}))
    path = hourly(Api(teammate), dataset, suite)
    member_remove(actor=Actor(teammate), membership=workspace.memberships.get(user=teammate))
    at(hours=1)
    schedule = ok(api.get(path))
    assert (schedule["enabled"], schedule["last_run"]) == (False, None)
    assert "no longer" in schedule["problem"]
    assert ok(api.patch(path, {"enabled": True}))["created_by"] == "owner"
    at(hours=2)
    assert Run.objects.get().created_by == api.user


def test_nobody_changes_what_another_persons_suite_spends(api, owner, dataset, person):
    private = SuiteFactory(owner=owner, scope="personal")
    path, manager = hourly(api, dataset, private), Api(person("manager"))
    refused(manager.patch(path, {"repetitions": 50}), 400)
    refused(manager.patch(path, {"every_minutes": 1}), 400)
    refused(manager.post(f"{path}/run"), 400)
    assert ok(manager.patch(path, {"enabled": False}))["created_by"] == "owner"


def test_it_does_not_keep_a_workspace_from_being_deleted(api, owner, suite, workspace):
    hourly(api, DatasetFactory(owner=owner, scope="personal"), suite)
    workspace_delete(actor=Actor(owner, is_operator=True), workspace=workspace)
    assert not Schedule.objects.exists()


def test_a_clock_that_is_set_back_does_not_stall_it(at, api, dataset, suite):
    quiz(dataset, 1)
    path = hourly(api, dataset, suite)
    at(days=-30, minutes=1)
    assert ok(api.get(path))["next_run_at"] == "2029-12-08T13:00:00Z"
    assert not Run.objects.exists()


@pytest.mark.parametrize(
    ("timing", "start", "times"),
    [
        # Berlin skips 02:30 on 31 March 2030, and has it twice on 27 October.
        ({"cron": "30 2 * * *"}, "03-30 12:00", ["03-31 01:00", "04-01 00:30"]),
        ({"cron": "30 2 * * *"}, "10-26 12:00", ["10-27 00:30", "10-28 01:30"]),
        ({"cron": "30 2 * * *"}, "10-27 01:10", ["10-28 01:30", "10-29 01:30"]),
        ({"every_minutes": DAY}, "03-30 08:00", ["03-31 07:00", "04-01 07:00"]),
        ({"every_minutes": DAY}, "10-26 07:00", ["10-27 08:00", "10-28 08:00"]),
        ({"every_minutes": 60}, "10-26 23:30", ["10-27 00:30", "10-27 01:30"]),
    ],
)
def test_daylight_saving(timing, start, times):
    now = datetime.fromisoformat(f"2030-{start}Z")
    upcoming = Timing(**timing, timezone="Europe/Berlin").upcoming(now, 2)
    assert [f"{time:%m-%d %H:%M}" for time in upcoming] == times


@pytest.mark.parametrize(
    ("timing", "status", "field"),
    [
        ({}, 422, "every_minutes"),
        ({"every_minutes": 0}, 400, "every_minutes"),
        ({"every_minutes": 5, "cron": "* * * * *"}, 400, "every_minutes"),
        ({"cron": "* * * * * *"}, 400, "cron"),
        ({"cron": "61 * * * *"}, 400, "cron"),
        ({"cron": "0 0 30 2 *"}, 400, "cron"),
        ({"cron": "² * * * *"}, 400, "cron"),
        ({"cron": "0 0 * * *", "timezone": "Seoul"}, 400, "timezone"),
    ],
)
def test_a_bad_timing_is_refused(api, dataset, suite, timing, status, field):
    reply = api.post(f"/datasets/{dataset.pk}/schedules", {"suite": suite.pk, **timing})
    assert refused(reply, status)["details"][0]["field"] == field


def test_the_list_takes_the_same_queries_however_long(
    api, dataset, suite, django_assert_num_queries
):
    quiz(dataset, 1)
    for _ in range(3):
        ok(api.post(f"{hourly(api, dataset, suite)}/run"), 202)
    with django_assert_num_queries(5):
        assert ok(api.get(f"/datasets/{dataset.pk}/schedules"))["count"] == 3


def test_the_automations_tab(page, owner, dataset, suite):
    quiz(dataset, 2)
    sign_in(page, owner)
    page.goto(tab := f"/datasets/{dataset.pk}/automations")
    page.get_by_role("link", name="Add Schedule").click()
    page.get_by_label("Every").fill("6")
    page.get_by_label("Unit").select_option("hours")
    expect(page.get_by_label("Lock the goldens")).not_to_be_checked()
    page.get_by_role("button", name="Create Schedule").click()
    expect(page.get_by_text("Every 6 hours")).to_be_visible()

    page.get_by_role("link", name="Nightly").click()
    page.get_by_label("At a time of day").check()
    page.get_by_label("Days").select_option("Every Sunday")
    page.get_by_label("Time of day", exact=True).fill("09:05")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Every Sunday 09:05")).to_be_visible()

    page.get_by_role("link", name="Nightly").click()
    expect(page.get_by_label("Time of day", exact=True)).to_have_value("09:05")
    page.get_by_label("By a cron line").check()
    expect(page.locator("#cron")).to_have_value("5 9 * * 0")
    page.locator("#cron").fill("0 2 1 * *")
    page.get_by_label("Time zone").fill("Asia/Seoul")
    expect(page.locator("#upcoming")).to_contain_text("2:00")
    check_page(page, "schedule-form")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Run now").click()
    expect(page.locator("#overview")).to_contain_text("Succeeded")

    page.goto(f"/suites/{suite.pk}")
    page.get_by_role("link", name="Returns · 0 2 1 * * (Asia/Seoul)").click()
    page.wait_for_url(tab)
    page.get_by_role("button", name="More").click()
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_text("Paused")).to_be_visible()
    check_page(page, "schedules")
    page.get_by_role("button", name="More").click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Get results every night")).to_be_visible()
