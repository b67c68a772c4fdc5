from benchmarks.doors.visit import Visit


def reviewing(at: Visit) -> None:
    size, half = at.size, at.size // 2
    at.read("filter: unassigned", "goldens?review=unassigned&page_size=1", grows=True, count=size)
    at.bulk("split between two", "assign", size, assignees=["member", "reviewer"], split=True)
    at.read("filter: mine", "goldens?assignee=member", grows=True, count=half)
    at.read("filter: waiting", "goldens?review=waiting", grows=True, count=size)
    at.read("filter: nobody's, none", "goldens?assigned=false", grows=True, count=0)
    at.read("counts of the views, assigned", "goldens/counts", grows=True, mine=half)
    at.read("review progress", "review", grows=True, waiting=size)
    at.open("review progress", f"{at.url}/review", ".review-stats", grows=True)
    at.open("my reviews", "/review", ".review-hero", grows=True)
    at.open("the review room", "/review/start", ".room-golden", grows=True)
    at.read("my queue", "/review/queue", lambda reply: reply["count"] >= half, grows=True)
    queue = at.call("GET", f"/review/queue?dataset={at.dataset}")["results"]
    for verdict, item in zip(("approve", "needs_changes"), queue, strict=False):
        golden = item["golden"]
        decision = {"revision": golden["revision"], "verdict": verdict, "note": "Too vague."}
        at.write(f"decide: {verdict}", f"PUT goldens/{golden['id']}/decision", decision)
    at.read("the inbox", "review/inbox", count=1)
    at.read("filter: needs changes", "goldens?review=needs_changes", count=1)
    for item in queue[:2]:
        at.call("DELETE", f"goldens/{item['golden']['id']}/decision")
