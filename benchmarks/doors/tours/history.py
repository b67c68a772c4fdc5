"""Many runs: of one dataset over time, and of every dataset in a list."""

import secrets

from benchmarks.doors.apps import NOT_WRONG, app_serving
from benchmarks.doors.visit import PAGE_SIZE, Visit

MANY = 500
CHARTED = 60 + 15  # regular runs, and the candidates among them


def add_runs(at: Visit) -> None:
    """Every fifth is a release candidate that does worse."""
    with app_serving(at) as app:
        suite = app.suite(NOT_WRONG, {"type": "exact_match"}, {"type": "character_f1"})
        candidate = app.target(fails="rare")
        targets = {f"v{n}": None if n % 5 else candidate for n in range(1, MANY + 1)}
        for run in [app.start(suite, label=label, target=key) for label, key in targets.items()]:
            app.finish(run)


def trends(at: Visit) -> None:
    last = at.read("list runs", "runs", count=MANY)["results"][0]["id"]
    golden = at.call("GET", "goldens")["results"][0]["id"]
    at.read("a golden's results", f"goldens/{golden}/results", count=MANY)
    at.read("the trend", "trend", lambda reply: len(reply["points"]) == CHARTED)
    at.open("the Runs tab", f"{at.url}/runs", ".chart circle")
    at.open("the Runs tab, last page", f"{at.url}/runs?page={MANY // PAGE_SIZE}", "tbody tr")
    at.read("a comparison, again", f"/runs/{last}/comparison", verdict="worse")
    at.read("differences, first page", f"/runs/{last}/comparison/goldens", count=at.size // 10)
    at.open("a comparison", f"/runs/{last}/comparison", ".difference")
    at.open("a run", f"/runs/{last}", "[data-result]")


def verdicts(at: Visit) -> None:
    """The dataset list, when each dataset on its page has two runs."""
    server, golden = at.server, {"input": "Why?", "actual_output": "Because."}
    suite = server.create("suites", secrets.token_hex(8), metrics=[NOT_WRONG])
    for dataset in at.call("GET", "/datasets")["results"]:
        server.post(dataset["id"], "goldens", golden)
        for _run in range(2):
            choices = {"suite": suite, "include_drafts": True}
            server.finish("runs", server.post(dataset["id"], "runs", choices))
    at.open("list datasets, with verdicts", "/datasets", "tbody tr:last-child a[title^='No worse']")
