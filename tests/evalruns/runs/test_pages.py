import asyncio
import io
import re
import threading

from PIL import Image
from playwright.sync_api import expect

from tests.browser import check_page, sign_in
from tests.clients import ok, signed_in
from tests.evalruns.factories import ModelFactory, SuiteFactory, TargetFactory
from tests.evalruns.fakes import completion, echo, status
from tests.evalruns.runs.helpers import quiz, start
from tests.factories import DatasetFactory, add_goldens


def test_from_the_checklist_through_a_trial_to_a_whole_run(page, owner, dataset, serve):
    sign_in(page, owner)
    page.goto(f"/datasets/{dataset.pk}/runs")
    expect(page.get_by_text("To do")).to_have_count(3)
    check_page(page, "runs-checklist")

    quiz(dataset, 30, wrong={7, 9})
    app = serve()
    SuiteFactory(owner=owner, name="Nightly", target=TargetFactory(owner=owner, url=app.url))
    page.reload()
    page.get_by_role("link", name="Set up the first run").click()
    expect(page.get_by_label("Lock the goldens")).to_be_checked()
    page.get_by_label("With the tag").fill("nothing")
    expect(page.locator("#estimate")).to_contain_text("No golden matches")
    page.get_by_label("With the tag").fill("")
    page.get_by_label("Repetitions").fill("2")
    page.get_by_label("Label").fill("release 1.4")
    expect(page.locator("#estimate")).to_have_text("30 goldens · 60 results · 60 calls to the app")
    check_page(page, "run-form")
    page.get_by_role("button", name="Try on 20").click()
    expect(page.get_by_text("All 60 results would take about")).to_be_visible()

    go_on = threading.Event()

    async def stall_at_q20(call):
        while int(call.json["question"][1:]) >= 20 and not go_on.is_set():
            await asyncio.sleep(0.01)
        return echo(call)

    app.handler = stall_at_q20
    page.get_by_role("button", name="Run them all").click()
    expect(page.get_by_text("40 of 60 results")).to_be_visible()
    check_page(page, "run-running")
    go_on.set()
    expect(page.locator("#overview")).to_contain_text("93.3%")
    expect(page.locator("[data-result]").first).to_contain_text(re.compile("Failed.*q7", re.S))
    page.get_by_role("link", name="Runs").last.click()
    expect(page.get_by_role("link", name="release 1.4")).to_have_count(2)
    check_page(page, "runs-list")


def test_reading_retrying_and_rescoring_results(page, api, owner, dataset, serve):
    picture = io.BytesIO()
    Image.new("RGB", (90, 60), "teal").save(picture, "PNG")
    picture.seek(0)
    mark = ok(api.upload(f"/datasets/{dataset.pk}/images", file=picture), 201)["placeholder"]
    asked = {"input": f"<b>환불</b> 기간은? {mark}", "expected_output": "7일 이내에 가능합니다"}
    golden = add_goldens(dataset, asked | {"context": ["Refunds: 7 days."]}, finalized=True)[0]
    quiz(dataset, 3)
    reply = {"answer": "30일 이내입니다", "passages": ["Exchanges: 30 days."]}
    answers = {"q0": lambda call: status(401), "q1": echo, "q2": echo}
    app = serve(lambda call: answers.get(call.json["question"], lambda call: reply)(call))
    judge = serve(lambda call: completion({"reason": "It names another period.", "score": 2}))
    suite = SuiteFactory(
        owner=owner,
        name="Nightly",
        target=TargetFactory(owner=owner, url=app.url, context_path="passages"),
        judge=ModelFactory(owner=owner, url=judge.url),
        metrics=[
            {"type": "exact_match"},
            {"type": "chrf"},
            {"type": "correctness", "gating": False},
        ],
    )
    sign_in(page, owner)
    page.goto(start(api, dataset, suite, token_cap=5000))
    expect(page.get_by_text("1 result ended in an error")).to_be_visible()
    page.locator("[data-result] summary").first.click()
    page.wait_for_url("**result=*")
    page.reload()
    body = page.locator(".result-body")
    for text in ("<b>환불</b>", "Exchanges: 30 days.", "It names another period."):
        expect(body).to_contain_text(text)
    expect(body.get_by_role("img", name="Image")).to_have_js_property("naturalWidth", 90)
    check_page(page, "run-result")

    page.get_by_role("button", name="Export results").click()
    with page.expect_download() as saving:
        page.get_by_role("link", name="CSV").last.click()
    assert "30일 이내입니다" in saving.value.path().read_text("utf-8-sig")

    answers["q0"] = echo
    page.get_by_role("button", name="Retry 1").click()
    page.get_by_label("Token cap").fill("")
    page.get_by_role("button", name="Retry", exact=True).click()
    expect(page.locator("#overview")).to_contain_text("75.0%")
    page.get_by_role("button", name="Score again").click()
    page.get_by_role("dialog").get_by_role("button", name="Score again").click()
    expect(page.locator("#overview")).to_contain_text(re.compile("Succeeded.*Scored again", re.S))
    page.get_by_role("button", name="More").click()
    page.get_by_role("button", name="What this run used").click()
    expect(page.get_by_role("dialog")).to_contain_text(app.url)
    check_page(page, "run-used")

    page.goto(f"/datasets/{dataset.pk}?golden={golden['id']}")
    expect(page.get_by_role("img", name="Failed, Failed")).to_have_count(1)
    page.get_by_role("tab", name="Results").click()
    history = page.get_by_role("link", name="Nightly")
    expect(history).to_have_count(2)
    check_page(page, "golden-results")
    history.last.click()
    expect(body).to_contain_text("Exchanges: 30 days.")


def test_a_conversation_shows_every_turn(page, api, owner, app):
    dataset = DatasetFactory(owner=owner, kind="multi_turn")
    turns = [{"role": "user", "content": text} for text in ("Hello", "A refund, please")]
    add_goldens(dataset, {"scenario": "Wants a refund", "turns": turns}, finalized=True)
    target = TargetFactory(owner=owner, url=app.url)
    suite = SuiteFactory(owner=owner, target=target, metrics=[{"type": "latency"}])
    sign_in(page, owner)
    page.goto(start(api, dataset, suite))
    page.locator("[data-result] summary").click()
    expect(page.locator(".bubble")).to_have_count(4)
    check_page(page, "run-conversation")


def test_the_form_takes_the_filters_of_the_grid_or_of_an_earlier_run(api, owner, dataset, suite):
    quiz(dataset, 1, tags=["refund"])
    client, form = signed_in(owner), f"/datasets/{dataset.pk}/runs/new"
    page = client.get(form, {"tag": "refund", "assignee": "owner"})
    assert b'value="refund"' in page.content
    assert page.context["other_filters"] == {"assignee": "owner"}
    earlier = start(api, dataset, suite, label="again", lock=False).removeprefix("/runs/")
    page = client.get(form, {"like": earlier})
    assert (page.context["choices"].label, page.context["locks"]) == ("again", False)


def test_a_failed_run_says_why_and_folds_away_what_the_app_said(page, api, dataset, serve):
    quiz(dataset, 1)
    app = serve(lambda call: status(401, {"code": "invalid_api_key"}))
    suite = SuiteFactory(owner=api.user, target=TargetFactory(owner=api.user, url=app.url))
    sign_in(page, api.user)
    page.goto(start(api, dataset, suite))
    banner = page.locator("#overview [role=alert]")
    expect(banner).to_contain_text("The credentials were refused (HTTP 401).")
    expect(banner.get_by_text("invalid_api_key")).to_be_hidden()
    banner.get_by_text("Technical details").click()
    expect(banner.get_by_text("invalid_api_key")).to_be_visible()


def test_the_banner_offers_cancelling_only_to_those_who_may(api, owner, teammate, dataset, suite):
    quiz(dataset, 1)
    start(api, dataset, suite)
    for person, may in (owner, True), (teammate, False):
        html = signed_in(person).get(f"/datasets/{dataset.pk}/settings").text
        [button] = re.findall("<button[^>]+>Cancel run", html)
        assert ("aria-disabled" not in button) == may
