"""An import's life: whole or absent, whatever happens on the way."""

from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from datasets.models import Hold
from goldens import batches
from goldens.files import importer, limits
from goldens.files.jobs import imports_sweep
from goldens.files.models import Import, Upload
from goldens.files.uploads import uploads_sweep
from goldens.models import Golden, OpenBatch, Revision
from tests.clients import Api, ok, refused, signed_in
from tests.factories import UserFactory, add_goldens
from tests.goldens.files.importing import a_file, failure, finish, goldens, imported, run, start
from tests.jobs import work

TEN = "question,topic\n" + "".join(f"Q{n},t\n" for n in range(10))


@pytest.fixture
def midway(monkeypatch):
    """Calls a function once, when the import has staged some of its rows."""
    monkeypatch.setattr(importer, "ROWS_AT_ONCE", 2)
    monkeypatch.setattr(batches, "FULL_AT_ROWS", 2)
    stage, waiting = batches.Batch.stage, []

    def stage_then_call(batch, within):
        stage(batch, within)
        if batch.added == 4 and waiting:
            waiting.pop()()

    monkeypatch.setattr(batches.Batch, "stage", stage_then_call)
    return waiting.append


def nothing_is_left():
    return not (Revision.objects.exists() or OpenBatch.objects.exists())


def test_rows_follow_those_that_others_add_meanwhile(api, dataset, midway):
    def add():
        assert (Revision.objects.count(), goldens(dataset)) == (4, [])
        add_goldens(dataset, "Theirs")

    midway(add)
    found = [(g["order"], g["input"]) for g in imported(api, dataset, TEN)]
    assert found == list(enumerate(["Theirs", *(f"Q{n}" for n in range(10))]))
    assert dataset.total_cases == 11


def test_what_is_added_while_an_import_lands_comes_after_it(api, dataset, midway, monkeypatch):
    add = batches.Batch._add

    def be_overtaken(batch, first, finalized):
        monkeypatch.setattr(batches.Batch, "_add", add)
        add_goldens(dataset, "Theirs")
        add(batch, first, finalized)

    midway(lambda: monkeypatch.setattr(batches.Batch, "_add", be_overtaken))
    found = [(g["order"], g["input"]) for g in imported(api, dataset, TEN)]
    assert found == list(enumerate([*(f"Q{n}" for n in range(10)), "Theirs"]))
    assert dataset.total_cases == 11


def test_a_bad_last_row_undoes_what_was_staged(api, dataset, midway):
    assert failure(api, dataset, TEN + ",t\n")["row"] == 12
    assert nothing_is_left()


def test_cancelling(api, dataset, midway):
    job = ok(start(api, dataset, TEN), 202)

    def cancel():
        running = ok(api.get(f"/imports/{job['id']}"))
        assert (running["status"], running["rows"]) == ("running", 4)
        assert ok(api.post(f"/imports/{job['id']}/cancel"))["status"] == "cancelled"

    midway(cancel)
    assert finish(api, job)["status"] == "cancelled"
    assert nothing_is_left()
    refused(api.post(f"/imports/{job['id']}/cancel"), 409)


@pytest.fixture
def killed(api, dataset, midway, monkeypatch):
    """An import whose worker died midway, with no chance to clean up."""
    job = ok(start(api, dataset, TEN + ",t\n", skip_bad_rows=True), 202)
    with monkeypatch.context() as patch:

        def die():
            patch.setattr("goldens.files.jobs.batch_discard", lambda batch_id: None)
            raise SystemExit

        midway(die)
        with pytest.raises(SystemExit):
            work()
    assert (Revision.objects.count(), goldens(dataset)) == (4, [])
    return job


def test_another_worker_starts_a_killed_import_over(api, dataset, killed):
    Import.objects.update(leased_until=timezone.now())
    job = finish(api, killed)
    assert (job["added"], len(job["errors"])) == (10, 1)
    assert len(goldens(dataset)) == Revision.objects.count() == 10


def test_an_import_that_is_killed_as_it_lands_starts_over(api, dataset, midway, monkeypatch):
    def die(*arguments):
        assert Golden.objects.count() == 10
        patch.setattr("goldens.files.jobs.batch_discard", lambda batch_id: None)
        raise SystemExit

    job = ok(start(api, dataset, TEN), 202)
    with monkeypatch.context() as patch:
        patch.setattr(importer.Importer, "publish", die)
        with pytest.raises(SystemExit):
            work()
    assert (Golden.objects.count(), OpenBatch.objects.get().reserved_to) == (0, 10)

    Import.objects.update(leased_until=timezone.now())
    assert finish(api, job)["added"] == 10
    assert [(g["order"], g["input"]) for g in goldens(dataset)] == [(n, f"Q{n}") for n in range(10)]
    assert Revision.objects.count() == 10


def test_the_sweep_removes_what_a_killed_and_cancelled_import_left(api, killed):
    imports_sweep()
    assert Revision.objects.count() == 4
    ok(api.post(f"/imports/{killed['id']}/cancel"))
    imports_sweep()
    assert nothing_is_left()


@pytest.mark.parametrize("event", ["run", "trash", "rights"])
def test_the_last_step_checks_again(api, dataset, teammate, midway, event):
    path = f"/datasets/{dataset.pk}"
    ok(api.put(f"{path}/editors", {"usernames": ["teammate"]}))
    midway(
        {
            "run": lambda: Hold.objects.create(run_id="r", dataset=dataset, locks_goldens=True),
            "trash": lambda: ok(api.delete(path), 204),
            "rights": lambda: ok(api.put(f"{path}/editors", {"usernames": []})),
        }[event]
    )
    ok(start(Api(teammate), dataset, TEN), 202)
    work()
    assert Import.objects.get().status == "failed"
    assert (goldens(dataset), dataset.columns) == ([], [])
    assert nothing_is_left()
    assert batches.next_order(dataset) == 0


def test_a_locking_run_refuses_at_once(api, dataset):
    Hold.objects.create(run_id="r", dataset=dataset, locks_goldens=True)
    refused(start(api, dataset, TEN), 409)


def test_a_dry_run_counts_and_stores_nothing(api, dataset):
    add_goldens(dataset, "Known")
    text = "question,answer,topic\nKnown,,\nNew,A,t\nNew,A,t\nNew,B,t\n,A,t\n"
    job = run(api, dataset, text, dry_run=True, skip_duplicates=True)
    assert [job[n] for n in ("status", "added", "duplicates", "invalid")] == ["failed", 2, 2, 1]
    assert [example["row"] for example in job["examples"]["duplicates"]] == [2, 4]
    assert (len(goldens(dataset)), dataset.columns) == (1, [])

    again = {"upload": job["upload"], "skip_duplicates": True, "skip_bad_rows": True}
    job = finish(api, ok(api.post(f"/datasets/{dataset.pk}/imports", again), 202))
    assert (job["status"], job["added"], len(job["errors"])) == ("succeeded", 2, 1)


def test_all_errors_are_listed_and_downloaded(api, dataset, django_assert_max_num_queries):
    job = run(api, dataset, "question,=answer\n" + ",\0\n" * 600, skip_bad_rows=True)
    assert (job["status"], job["invalid"], len(job["errors"])) == ("failed", 600, 1000)
    with django_assert_max_num_queries(8):
        assert ok(api.get(f"/imports/{job['id']}/errors"))["count"] == 1200
    lines = api.get(f"/imports/{job['id']}/errors/csv").getvalue().decode().splitlines()
    assert (len(lines), lines[-1]) == (1201, "601,'=answer,The text holds a NUL character.")


def test_the_list_of_imports(api, dataset, django_assert_max_num_queries):
    ids = [ok(start(api, dataset, TEN), 202)["id"] for _ in range(8)]
    with django_assert_max_num_queries(7):
        listed = ok(api.get(f"/datasets/{dataset.pk}/imports"))["results"]
    assert [job["id"] for job in listed] == ids[::-1]


def test_bad_requests(api, dataset, monkeypatch):
    refused(api.upload(f"/datasets/{dataset.pk}/imports", mode="append"), 422)
    for choice in (
        {"mode": "merge"},
        {"encoding": "zlib"},
        {"encoding": "utf7"},
        {"separator": "ab"},
    ):
        refused(start(api, dataset, TEN, **choice), 400)
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    refused(start(api, dataset, TEN), 413)
    assert not Import.objects.exists()


@pytest.mark.parametrize("end", ["imported", "a day old", "purged"])
def test_an_uploaded_file_is_removed(api, dataset, django_capture_on_commit_callbacks, end):
    path = f"/datasets/{dataset.pk}"
    upload = Upload.objects.get(pk=ok(api.upload(f"{path}/uploads", file=a_file(TEN)), 201)["id"])
    with django_capture_on_commit_callbacks(execute=True):
        uploads_sweep()
    assert default_storage.exists(upload.path)
    with django_capture_on_commit_callbacks(execute=True):
        if end == "imported":
            finish(api, ok(api.post(f"{path}/imports", {"upload": upload.pk}), 202))
        elif end == "purged":
            ok(api.delete(f"{path}?permanent=true"), 204)
        else:
            Upload.objects.update(created_at=timezone.now() - timedelta(days=2))
            uploads_sweep()
    assert not default_storage.exists(upload.path)


def test_an_operator_finds_and_cancels_imports(api, dataset):
    failed, pending = run(api, dataset, "question,a\n,1\n"), ok(start(api, dataset, TEN), 202)
    admin = signed_in(UserFactory(is_superuser=True, is_staff=True))
    for path, text in {
        "import/?q=Returns": "goldens.txt",
        f"import/{failed['id']}/change/": "Nothing was imported",
        f"rowerror/?job__id={failed['id']}": "The cell is blank",
        "upload/": "goldens.txt",
    }.items():
        assert text in admin.get(f"/admin/files/{path}").text
    admin.post("/admin/files/import/", {"action": "cancel", "_selected_action": pending["id"]})
    assert finish(api, pending)["status"] == "cancelled"
