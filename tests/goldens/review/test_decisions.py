from datetime import timedelta

import pytest
from django.utils import timezone

from datasets.models import Hold
from goldens.models import Event
from goldens.review.models import Assignment, Comment, Decision, Guidelines, Outcome
from tests.clients import ok, refused
from tests.factories import add_goldens
from tests.images import png

EDIT = {"expected_output": "14일"}


def test_approving_saves_the_edit_and_finalizes(lead, first, alone):
    golden = ok(first.decide(alone, "approve", changes=EDIT))["golden"]
    assert (golden["expected_output"], golden["revision"], golden["finalized"]) == ("14일", 2, True)
    assert Event.objects.get(golden=alone, action="finalized").author == first.user
    assert [(d["revision"], d["current"]) for d in lead.review(alone)["decisions"]] == [(2, True)]


def test_a_decision_is_on_a_revision(lead, first, alone):
    ok(first.decide(alone, "needs_changes", note="Too short"))
    [item] = ok(lead.get(f"{lead.dataset}/review/inbox"))["results"]
    assert item["review"]["decisions"][0]["note"] == "Too short"
    ok(lead.patch(lead.url(alone), EDIT))
    review = lead.review(alone)
    assert (review["status"], review["decisions"][0]["current"]) == ("waiting", False)
    assert first.queue() == [alone]
    refused(first.decide(alone, "approve"), 409)
    ok(first.decide(alone, "approve", revision=2))


def test_the_first_of_plain_assignees_decides(lead, first, second, golden):
    lead.assign("first", "second")
    ok(first.decide(golden, "reject"))
    assert second.queue() == []
    refused(second.decide(golden, "approve"), 409)
    assert ok(first.decide(golden, "approve"))["golden"]["finalized"]


def test_a_rejected_golden_stays_out_of_runs(dataset, lead, first, alone):
    ok(first.decide(alone, "reject"))
    assert ok(lead.bulk("finalize")) == {"changed": 0, "skipped": 1}
    refused(lead.patch(lead.url(alone), {"finalized": True}), 409)
    add_goldens(dataset, "Another draft")
    version = ok(lead.post(f"{lead.dataset}/versions"), 201)
    suite = {"name": "Stored", "scope": "workspace", "metrics": [{"type": "exact_match"}]}
    run = {"suite": ok(lead.post("/suites", suite), 201)["id"], "include_drafts": True}

    def total(**choices):
        return ok(lead.post(f"{lead.dataset}/runs", run | choices), 202)["total"]

    assert total(lock=False) == total(version=version["id"]) == 1
    assert ok(lead.settle(alone, "approve"))["golden"]["finalized"]
    assert total() == 2


def test_setting_a_field_in_bulk_starts_the_review_again(lead, first, alone):
    ok(first.decide(alone, "reject"))
    ok(lead.bulk("set", filter={"review": "rejected"}, field="expected_output", value="14일"))
    assert (first.queue(), lead.review(alone)["status"]) == ([alone], "waiting")


@pytest.mark.parametrize(
    ("one", "other", "status", "agreement"),
    [
        (("approve", {}), ("approve", {}), None, 1),
        (("approve", EDIT), ("approve", EDIT), None, 1),
        (("approve", EDIT), ("approve", {}), "disputed", 1),
        (("approve", {}), ("reject", {}), "disputed", 0),
        (("needs_changes", {}), ("reject", {}), "disputed", 0),
        (("needs_changes", EDIT), ("needs_changes", {}), "needs_changes", 1),
        (("reject", {}), ("reject", {}), "rejected", 1),
    ],
)
def test_two_decisions(lead, first, second, paired, one, other, status, agreement):
    ok(first.decide(paired, one[0], changes=one[1]))
    assert (lead.review(paired)["status"], lead.golden(paired)["revision"]) == ("waiting", 1)
    item = ok(second.decide(paired, other[0], changes=other[1]))
    assert (item["review"]["status"], item["golden"]["finalized"]) == (status, status is None)
    assert item["golden"]["expected_output"] == ("14일" if other[1] else "7일")
    progress = lead.progress()
    assert progress[status or "finalized"] == 1
    assert [(p["done"], p["agreement"]) for p in progress["people"]] == [(1, agreement)] * 2


def test_agreement_counts_the_decisions_that_were_made_blind(lead, first, second, paired):
    ok(first.decide(paired, "approve"))
    ok(second.decide(paired, "reject"))
    for reviewer in (first, second):
        ok(reviewer.undo(paired))
    ok(first.decide(paired, "approve"))
    assert ok(second.decide(paired, "approve"))["golden"]["finalized"]
    assert [(p["compared"], p["agreement"]) for p in lead.progress()["people"]] == [(1, 0)] * 2
    thread = [(d["verdict"], d["current"]) for d in lead.review(paired)["decisions"]]
    assert thread[:2] == [("approve", False), ("reject", False)]


def test_one_of_two_reviewers_changes_nothing_alone(lead, first, paired):
    refused(first.patch(first.url(paired), EDIT), 403)
    refused(first.patch(first.url(paired), {"finalized": True}), 403)
    refused(first.patch(first.url(paired), {"assignees": ["first"]}), 403)
    refused(first.patch(f"{first.dataset}/cases/{paired}", {"answer": "x"}), 403)
    refused(first.bulk("finalize"), 403)
    refused(first.settle(paired, "approve"), 403)
    for _again in range(2):
        assert not ok(first.decide(paired, "approve"))["golden"]["finalized"]
    ok(first.upload(f"{first.dataset}/images", file=png()), 201)


def test_nor_does_an_editor_who_is_one_of_the_two(lead, first, golden):
    lead.assign("owner", "first", twice=1)
    ok(lead.decide(golden, "approve"))
    assert ok(lead.bulk("finalize"))["changed"] == 0
    refused(lead.patch(lead.url(golden), {"finalized": True}), 403)
    refused(lead.settle(golden, "approve"), 403)
    ok(first.decide(golden, "reject"))
    assert ok(lead.settle(golden, "approve"))["golden"]["finalized"]


@pytest.mark.parametrize("verdict", ["approve", "needs_changes", "reject"])
def test_nothing_tells_a_reviewer_what_the_other_said(lead, first, second, paired, verdict):
    def everything():
        paths = [second.url(paired, rest) for rest in ("", "/review", "/comments", "/history")]
        paths += [f"{second.dataset}/review/inbox", "/review/queue"]
        paths += [
            f"{second.dataset}/goldens?{query}"
            for query in ("review=waiting", "review=needs_changes", "review=rejected", "search=14")
        ]
        progress = second.progress()
        for person in progress["people"]:  # that somebody has decided is no secret
            del person["done"], person["waiting"]
        return progress, [ok(second.get(path)) for path in paths]

    ok(lead.post(lead.url(paired, "/comments"), {"text": "See the policy"}), 201)
    before = everything()
    comment = ok(first.post(first.url(paired, "/comments"), {"text": "Outdated"}), 201)
    ok(first.decide(paired, verdict, note="Policy changed", changes=EDIT))
    assert everything() == before
    refused(second.get(second.url(paired, f"/comments/{comment['id']}")), 404)
    assert [c["text"] for c in before[1][2]["results"]] == ["See the policy"]

    theirs, _own = ok(second.decide(paired, "reject"))["review"]["decisions"]
    assert (theirs["verdict"], theirs["proposal"]) == (verdict, EDIT)
    assert ok(second.get(second.url(paired, "/comments")))["count"] == 2


def test_a_proposal_is_checked_like_an_edit(lead, first, paired):
    ok(lead.post(f"{lead.dataset}/columns", {"name": "Topic"}), 201)
    refused(first.decide(paired, "approve", changes={"input": " "}), 400)
    refused(first.decide(paired, "approve", changes={"finalized": True}), 400)
    refused(first.decide(paired, "approve", changes={"custom_columns": {"New": "x"}}), 400)
    changes = {"custom_columns": {"Topic": "환불"}, "expected_output": None}
    [decision] = ok(first.decide(paired, "approve", changes=changes))["review"]["decisions"]
    assert decision["proposal"] == changes


def test_a_locking_run_refuses_approvals(dataset, first, second, paired):
    ok(first.decide(paired, "reject"))
    Hold.objects.create(run_id="a" * 22, dataset=dataset, locks_goldens=True)
    refused(second.decide(paired, "approve"), 409)
    refused(first.decide(paired, "approve"), 409)
    assert ok(second.decide(paired, "reject"))["review"]["status"] == "rejected"


def test_undoing_the_last_approval_keeps_the_other(lead, first, second, paired):
    ok(first.decide(paired, "approve"))
    ok(second.decide(paired, "approve"))
    refused(first.undo(paired), 409)
    item = ok(second.undo(paired))
    assert not item["golden"]["finalized"]
    assert [(d["author"], d["current"]) for d in item["review"]["decisions"]] == [("second", False)]
    assert (first.queue(), second.queue()) == ([], [paired])
    assert [person["compared"] for person in lead.progress()["people"]] == [1, 1]
    refused(second.undo(paired), 409)
    assert ok(second.decide(paired, "approve"))["golden"]["finalized"]


def test_undo_is_no_way_to_unfinalize_later(first, alone):
    ok(first.decide(alone, "approve"))
    Decision.objects.update(created_at=timezone.now() - timedelta(minutes=16))
    refused(first.undo(alone), 409)


def test_unfinalizing_asks_both_reviewers_again(lead, first, second, paired):
    ok(first.decide(paired, "approve"))
    ok(second.decide(paired, "approve"))
    ok(lead.bulk("unfinalize"))
    assert first.queue() == second.queue() == [paired]
    assert not ok(first.decide(paired, "approve"))["golden"]["finalized"]


@pytest.mark.parametrize(
    ("verdict", "status"), [("approve", None), ("needs_changes", "waiting"), ("reject", "rejected")]
)
def test_an_editor_settles(lead, first, second, paired, verdict, status):
    ok(first.decide(paired, "approve"))
    ok(second.decide(paired, "reject"))
    item = ok(lead.settle(paired, verdict, changes=EDIT, note="Checked"))
    assert (item["golden"]["expected_output"], item["review"]["status"]) == ("14일", status)
    assert first.queue() == ([paired] if status == "waiting" else [])
    assert first.review(paired)["decisions"][-1]["note"] == "Checked"
    assert ok(lead.get(f"{lead.dataset}/review/inbox"))["count"] == 0
    refused(first.undo(paired), 409)


def test_a_bulk_action_can_select_by_status(lead, first, alone):
    ok(first.decide(alone, "needs_changes"))
    assert ok(lead.bulk("finalize", filter={"review": "needs_changes"}))["changed"] == 1
    assert lead.progress()["needs_changes"] == 0


def test_comments_stay_open_on_a_finalized_golden(lead, first, alone):
    ok(lead.bulk("finalize"))
    refused(first.post(first.url(alone, "/comments"), {"text": " "}), 400)
    comment = ok(first.post(first.url(alone, "/comments"), {"text": "<b>맞나요?</b>"}), 201)
    path = first.url(alone, f"/comments/{comment['id']}")
    assert (comment["author"], comment["edited_at"]) == ("first", None)
    ok(first.patch(path, {"text": "맞아요"}))
    assert ok(lead.get(path))["text"] == "맞아요"
    ok(first.delete(path), 204)
    refused(lead.get(path), 404)


@pytest.mark.django_db(transaction=True)
def test_deleting_for_good_leaves_no_row(lead, first, alone):
    ok(first.decide(alone, "reject"))
    ok(first.post(first.url(alone, "/comments"), {"text": "No"}), 201)
    ok(lead.put(f"{lead.dataset}/review/guidelines", {"text": "Be brief."}))
    tables = [Assignment, Decision, Outcome, Comment, Guidelines]
    assert all(table.objects.exists() for table in tables)
    ok(lead.delete(f"{lead.dataset}?permanent=true"), 204)
    assert not any(table.objects.exists() for table in tables)


def test_a_reviewer_does_not_finalize_what_is_in_the_inbox(golden, lead, first, second):
    lead.assign("first", "second")
    ok(second.decide(golden, "needs_changes"))
    assert ok(first.bulk("finalize")) == {"changed": 0, "skipped": 1}
    assert "inbox" in refused(first.patch(first.url(golden), {"finalized": True}), 409)["message"]
    assert ok(first.patch(first.url(golden), {"comments": "fixed", "finalized": True}))["finalized"]
