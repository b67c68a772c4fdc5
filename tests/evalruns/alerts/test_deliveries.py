import re
from datetime import datetime

import pytest
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from common.jobs.services import job_claim
from evalruns.alerts import deliveries
from evalruns.alerts.models import Alert, Delivery
from tests.clients import Api, ok, refused
from tests.evalruns.factories import NOWHERE
from tests.evalruns.fakes import in_turn, status
from tests.evalruns.runs.helpers import quiz, start
from tests.jobs import work


def documented_check():
    """The manual's `verify`, so that the manual stays true."""
    manual = (settings.BASE_DIR / "docs/alerts.md").read_text()
    names = {}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    return names["verify"]


def time_passes():
    Delivery.objects.exclude(leased_until=None).update(leased_until=timezone.now())
    work()


def wait_of(delivery):
    ends = (delivery["attempts"][-1]["at"], delivery["next_attempt_at"])
    tried, due = map(datetime.fromisoformat, ends)
    return round((due - tried).total_seconds(), -1)


@pytest.fixture
def cancelled_run(api, dataset, suite):
    """Ends a run with no worker about."""
    quiz(dataset, 1)
    return lambda: ok(api.post(f"{start(api, dataset, suite)}/cancel"))


def test_a_webhook_is_signed_as_the_manual_says(api, add_alert, receiver, run, log, monkeypatch):
    alert, verify = add_alert(), documented_check()
    ended = run(label="v2")

    [call], [delivery] = receiver.calls, log(alert)
    assert verify(alert["secret"], call.headers, call.text.encode())
    assert not verify(alert["secret"], call.headers, call.text.replace("v2", "v3").encode())
    assert (call.headers["Webhook-Id"], call.json) == (delivery["id"], delivery["notice"])
    assert (delivery["status"], call.json["type"]) == ("succeeded", "run.ended")
    assert call.json["run"].items() <= ended.items()
    assert call.json["dataset"]["alias"] == "Returns"

    renewed = ok(api.post(f"/alerts/{alert['id']}/secret"))["secret"]
    ok(api.post(f"/alerts/{alert['id']}/test"))
    message = (receiver.calls[-1].headers, receiver.calls[-1].text.encode())
    assert (verify(alert["secret"], *message), verify(renewed, *message)) == (False, True)
    monkeypatch.setattr("time.time", lambda: int(call.headers["Webhook-Timestamp"]) + 600)
    assert not verify(alert["secret"], call.headers, call.text.encode())


def test_names_stay_text_in_a_chat(api, dataset, add_alert, receiver, run):
    ok(api.patch(f"/datasets/{dataset.pk}", {"name": "<!channel> @here\n[환불](x) & co"}))
    add_alert(channel="slack")
    ended = run()

    [call] = receiver.calls
    assert "&lt;!channel&gt; @\u200bhere [환불]\u200b(x) &amp; co" in call.json["text"]
    assert call.json["text"].endswith(f"/runs/{ended['id']}")
    assert "Webhook-Signature" not in call.headers


def test_trials_rescorings_paused_alerts_and_unscheduled_runs_send_nothing(
    api, dataset, suite, add_alert, receiver, run
):
    add_alert(url=f"{receiver.url}/all")
    add_alert(url=f"{receiver.url}/nightly", scheduled_only=True)
    add_alert(url=f"{receiver.url}/paused", enabled=False)
    run(trial=True)
    ok(api.post(f"/runs/{run()['id']}/rescore", {"suite": suite.pk}), 202)
    body = {"suite": suite.pk, "every_minutes": 60}
    schedule = ok(api.post(f"/datasets/{dataset.pk}/schedules", body), 201)
    ok(api.post(f"/schedules/{schedule['id']}/run"), 202)
    work(), work()
    assert [call.path for call in receiver.calls] == ["/all", "/all", "/nightly"]


def test_a_delivery_is_queued_with_the_end_of_its_run_or_not_at_all(add_alert, cancelled_run):
    add_alert()
    with transaction.atomic():
        cancelled_run()
        assert Delivery.objects.count() == 1
        transaction.set_rollback(True)
    assert Delivery.objects.count() == 0


def test_a_dead_workers_delivery_goes_out_even_if_the_run_is_gone(
    api, add_alert, receiver, cancelled_run
):
    add_alert()
    ended = cancelled_run()
    job_claim(Delivery, Delivery.objects.get().pk)
    ok(api.delete(f"/runs/{ended['id']}"), 204)
    work()
    assert receiver.calls == []

    time_passes()
    assert [call.json["run"]["status"] for call in receiver.calls] == ["cancelled"]


def test_retries_back_off_and_say_the_same(add_alert, receiver, cancelled_run, log):
    receiver.handler = in_turn(status(503, "busy"), status(404), status(429, Retry_After="900"), "")
    alert, waits = add_alert(), []
    cancelled_run()
    work(), work()
    assert len(receiver.calls) == 1
    for _ in range(3):
        waits.append(wait_of(log(alert)[0]))
        time_passes()

    [delivery] = log(alert)
    assert waits == [10, 60, 900]
    assert [each["http_status"] for each in delivery["attempts"]] == [503, 404, 429, 200]
    assert delivery["attempts"][0]["error"] == "The receiver answered HTTP 503. busy"
    assert (delivery["status"], delivery["error"]) == ("succeeded", "")
    assert len({(call.headers["Webhook-Id"], call.text) for call in receiver.calls}) == 1


def test_retries_run_out_and_a_person_sends_it_again(api, add_alert, receiver, cancelled_run, log):
    alert = add_alert(url=NOWHERE)
    cancelled_run()
    for _ in range(10):
        time_passes()
    [delivery] = log(alert)
    assert (delivery["status"], len(delivery["attempts"])) == ("failed", 8)
    assert "Could not connect" in delivery["error"]

    ok(api.patch(f"/alerts/{alert['id']}", {"url": receiver.url}))
    ok(api.post(f"/deliveries/{delivery['id']}/resend"), 202)
    work()
    assert ok(api.get(f"/deliveries/{delivery['id']}"))["status"] == "succeeded"
    [call] = receiver.calls
    assert documented_check()(alert["secret"], call.headers, call.text.encode())


def test_sending_again_does_not_wait_for_the_next_attempt(
    api, add_alert, receiver, cancelled_run, log
):
    receiver.handler = in_turn(status(500), "ok")
    alert = add_alert()
    cancelled_run()
    work()
    ok(api.post(f"/deliveries/{log(alert)[0]['id']}/resend"), 202)
    work()
    assert log(alert)[0]["status"] == "succeeded"


def test_a_redirect_is_neither_followed_nor_retried(add_alert, receiver, cancelled_run, log):
    receiver.handler = lambda call: status(307, Location=f"{receiver.url}/elsewhere")
    alert = add_alert()
    cancelled_run()
    work()
    assert (log(alert)[0]["status"], len(receiver.calls)) == ("failed", 1)


def test_a_private_address_needs_permission(api, settings, add_alert, receiver):
    settings.PRIVATE_HOSTS = []
    tested = ok(api.post(f"/alerts/{add_alert()['id']}/test"))
    assert (tested["status"], tested["allowable"]) == ("failed", f"127.0.0.1:{receiver.port}")
    assert receiver.calls == []


def test_a_reply_that_quotes_the_url_does_not_reveal_it(api, add_alert, receiver):
    receiver.handler = lambda call: status(404, f"No {call.path} for {call.query['key']}\0")
    alert = add_alert(url=f"{receiver.url}/h/x1?key=T0P%2BSECRET")
    tested = ok(api.post(f"/alerts/{alert['id']}/test"))
    assert tested["error"] == "The receiver answered HTTP 404. No •••••• for ••••••\ufffd"


def test_an_alert_stops_when_its_person_loses_the_right(
    api, dataset, teammate, add_alert, receiver, cancelled_run
):
    editors = f"/datasets/{dataset.pk}/editors"
    ok(api.put(editors, {"usernames": ["teammate"]}))
    at = f"/alerts/{add_alert(by=Api(teammate))['id']}"
    ok(api.put(editors, {"usernames": []}))
    cancelled_run()
    work()
    alert = ok(api.get(at))
    assert (alert["enabled"], receiver.calls) == (False, [])
    assert "resume it to take over" in alert["problem"]
    resend = f"/deliveries/{alert['last_delivery']['id']}/resend"
    refused(api.post(resend), 409)

    resumed = ok(api.patch(at, {"enabled": True}))
    assert (resumed["set_by"], resumed["problem"]) == ("owner", "")
    ok(api.post(resend), 202)
    work()
    assert len(receiver.calls) == 1


@pytest.mark.django_db(transaction=True)
def test_alerts_go_with_the_dataset(api, dataset, add_alert, receiver, cancelled_run):
    at, alert = f"/datasets/{dataset.pk}", add_alert()
    ok(api.post(f"{at}/duplicate"), 201)
    cancelled_run()
    ok(api.delete(at), 204)
    work()
    refused(api.get(f"/alerts/{alert['id']}"), 404)
    assert receiver.calls == []

    ok(api.post(f"{at}/restore"))
    assert ok(api.get(f"/alerts/{alert['id']}"))["enabled"]
    ok(api.delete(f"{at}?permanent=true"), 204)
    assert (Alert.objects.count(), Delivery.objects.count()) == (0, 0)


def test_the_log_keeps_the_newest(api, add_alert, log, monkeypatch):
    monkeypatch.setattr(deliveries, "KEPT_DELIVERIES", 2)
    alert = add_alert()
    sent = [ok(api.post(f"/alerts/{alert['id']}/test"))["id"] for _ in range(4)]
    assert [each["id"] for each in log(alert)] == sent[:1:-1]
