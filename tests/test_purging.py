"""Deleting a dataset permanently leaves nothing of it, in any table of any app or in any file."""

from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps

from common import steps
from datasets import purging
from datasets.models import Dataset
from datasets.workspaces.actor import Actor
from goldens.batches import Batch, NewState
from goldens.models import Revision
from tests.clients import Api, ok, refused
from tests.evalruns.factories import SuiteFactory
from tests.evalruns.fakes import FakeServer
from tests.evalruns.runs.helpers import finish, results, start
from tests.factories import DatasetFactory, add_goldens
from tests.goldens.files import importing
from tests.images import png
from tests.jobs import work
from tests.sdk import PNG, Sdk, case, upload

# The record of who deleted what, which holds no golden's text.
OUTLIVES = {"workspaces.AuditEntry"}


def everything(folder):
    rows = {
        model._meta.label: set(model._base_manager.values_list("pk", flat=True))
        for model in apps.get_models(include_auto_created=True)
        if model._meta.label not in OUTLIVES
    }
    return rows | {"files": {path for path in Path(folder).rglob("*") if path.is_file()}}


def live_a_full_life(api, reviewer, sdk, dataset, suite, receiver):
    url = f"/datasets/{dataset.pk}"
    ok(api.put(f"{url}/editors", {"usernames": ["teammate"]}))
    saved, _unsaved, proposed = (ok(api.upload(f"{url}/images", file=png()), 201) for _ in range(3))
    sheet = f"input,expected_output,actual_output,Topic\n{saved['placeholder']},a,a,x\n"
    importing.run(api, dataset, sheet + "b,b,no,y\nc,c,c,z\nd,d,d,z\n")
    importing.run(api, dataset, "input,expected_output\n,blank\n")
    first, second, third, last = (f"{url}/goldens/{g['id']}" for g in importing.goldens(dataset))

    bulk, pair = f"{url}/goldens/bulk", ["owner", "reviewer"]
    ok(api.put(f"{url}/review/guidelines", {"text": "Be kind."}))
    ok(api.post(bulk, {"action": "assign", "filter": {}, "assignees": pair, "twice": 1}))
    edit = {"changes": {"comments": proposed["placeholder"]}}
    ok(reviewer.put(f"{third}/decision", {"revision": 1, "verdict": "reject", **edit}))
    ok(api.put(f"{third}/decision", {"revision": 1, "verdict": "approve"}))
    ok(reviewer.post(f"{third}/comments", {"text": "Why?"}), 201)
    for golden in (first, second):
        for person in (api, reviewer):
            ok(person.put(f"{golden}/decision", {"revision": 1, "verdict": "approve"}))

    ok(api.post(f"{url}/versions"), 201)
    ok(api.patch(last, {"input": "edited"}))
    ok(api.delete(last), 204)
    hook = {"channel": "webhook", "url": receiver.url, "events": ["ended"]}
    ok(api.post(f"{url}/alerts", hook), 201)
    run = start(api, dataset, suite)
    assert finish(api, run)["completed"] == 2
    ok(api.put(f"{url}/baseline", {"run": run.removeprefix("/runs/")}))
    finish(api, f"/runs/{ok(api.post(f'{run}/rescore', {'suite': suite.pk}), 202)['id']}")
    timing = {"suite": suite.pk, "every_minutes": 60, "version": "v1"}
    schedule = ok(api.post(f"{url}/schedules", timing), 201)
    finish(api, f"/runs/{ok(api.post('/schedules/' + schedule['id'] + '/run'), 202)['id']}")

    picture = {"imagesMapping": {"f00": PNG}}
    upload(sdk, [case("b"), case("[DEEPEVAL:IMAGE:f00]", **picture)], dataset, official=True)
    worse = f"/runs/{upload(sdk, [case('b', False), case('Its own', False)], dataset)}"
    ok(api.post(f"{worse}/labelling", {"assignees": ["reviewer"]}), 201)
    ok(api.put(f"{worse}/results/{results(api, worse)[0]['id']}/label", {"cause": "golden"}))

    add_goldens(dataset, "Twice", "Twice", "Write to kim@corp.kr", "Or use password=tiger!2931")
    ok(api.post(f"{url}/health"), 202)
    work()
    found = {each["kind"]: each["id"] for each in ok(api.get(f"{url}/health/findings"))["results"]}
    ok(api.put(f"{url}/health/findings/{found['duplicate']}/dismissal"), 204)
    ok(api.post(f"{url}/health/findings/{found['personal_data']}/mask", {"erase": True}))
    work()

    # An erasure and an import that are still waiting, and writes whose senders have died.
    ok(api.post(f"{url}/health/findings/{found['secret']}/mask", {"erase": True}))
    upload(sdk, [case("b"), case("c")], dataset, size=1, batches=0)
    ok(importing.start(api, dataset, sheet), 202)
    batch = Batch(Actor(dataset.owner), dataset)
    batch.add({"input": "staged"}, NewState(must_pass=True))
    batch.stage()


@pytest.fixture
def receiver(settings):
    settings.PRIVATE_HOSTS = ["127.0.0.1"]
    with FakeServer(lambda call: {}) as receiver:
        yield receiver


@pytest.mark.django_db(transaction=True)
def test_nothing_is_left(api, owner, teammate, person, receiver, settings, tmp_path, monkeypatch):
    monkeypatch.setattr(steps, "AT_ONCE", 3)
    monkeypatch.setattr(steps, "STEPS_AHEAD", 2)
    backend = {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    settings.STORAGES = settings.STORAGES | {
        "default": backend | {"OPTIONS": {"location": tmp_path}}
    }
    reviewer, suite = Api(person("reviewer")), SuiteFactory(owner=owner, target=None)
    sdk = Sdk(owner)
    live_a_full_life(api, reviewer, sdk, DatasetFactory(owner=owner), suite, receiver)
    work()
    before = everything(tmp_path)

    dataset = DatasetFactory(owner=owner)
    live_a_full_life(api, reviewer, sdk, dataset, suite, receiver)
    grown = {name for name, keys in everything(tmp_path).items() if keys != before[name]}
    assert grown >= {"files", *(m._meta.label for m in apps.get_app_config("goldens").get_models())}
    assert grown >= {"health.Erasure", "run_sdk.Upload", "triage.Label", "triage.Task"}

    ok(api.delete(f"/datasets/{dataset.pk}"), 204)
    ok(api.delete(f"/datasets/{dataset.pk}?permanent=true"), 204)
    work()  # The erasure still has the database's files to clear.
    assert everything(tmp_path) == before


def test_what_a_dead_process_left_is_out_of_reach_and_then_goes(api, dataset, monkeypatch):
    add_goldens(dataset, "a", "b")
    path = f"/datasets/{dataset.pk}"
    # A test's transaction never commits, so this gets no further than a process that died then.
    ok(api.delete(f"{path}?permanent=true"), 204)
    purging.purges_finish()  # which leaves time to a process that is still at it
    assert Revision.objects.count() == 2

    assert ok(api.get("/datasets", trashed="true"))["count"] == 0
    for reply in (api.get(path), api.post(f"{path}/restore"), api.delete(f"{path}?permanent=true")):
        refused(reply, 404)

    monkeypatch.setattr(purging, "ABANDONED_AFTER", timedelta())
    purging.purges_finish()
    assert (Dataset.objects.count(), Revision.objects.count()) == (0, 0)
