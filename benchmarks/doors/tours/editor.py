import secrets
from typing import Any

from benchmarks.doors.shapes import NEEDLE
from benchmarks.doors.visit import PAGE, PAGE_SIZE, Visit

ROWS = ".grid td.is-order"


def browsing(at: Visit) -> None:
    size, deep = at.size, at.size * 9 // 10 // PAGE_SIZE + 1
    at.open("the editor", at.url, ROWS)
    at.open("deep page", f"{at.url}?page={deep}", ROWS, grows=True)
    at.open("search", f"{at.url}?search={NEEDLE}", ROWS, grows=True)
    first = at.read("first page", "goldens", count=size)["results"]
    at.read("deep page", f"goldens?page={deep}", grows=True, count=size)
    at.read("counts of the views", "goldens/counts", grows=True, all=size, finalized=0)
    at.read("review statuses", f"goldens/statuses?ids={','.join(g['id'] for g in first)}")
    for name, query, count in (
        ("search", f"search={NEEDLE}", 1),
        ("search, all match", "search=%23", size),  # every text has a “#”
        ("filter: drafts", "finalized=false", size),
        ("filter: finalized, none", "finalized=true", 0),
        ("filter: must pass, none", "must_pass=true", 0),
        ("filter: a column's value", "column=category&value=rare", size // 10),
        ("filter: a column is empty", "column=category", 0),
        ("sort by last edit", "sort=-edited", size),
        ("sort by state", "sort=finalized", size),
        ("sort by text", f"sort={at.prompt}", size),
        ("sort by a column", "sort=custom_columns.category", size),
    ):
        at.read(name, f"goldens?{query}", grows=True, count=count)
    at.read("last first", "goldens?sort=-order", count=size)
    at.read(
        "a column's values",
        "goldens/values?of=category",
        lambda reply: sum(each["count"] for each in reply["values"]) == size,
        grows=True,
    )


def editing(at: Visit) -> None:
    page = at.call("GET", "goldens")["results"]
    key, ids = page[1]["id"], [each["id"] for each in page]
    golden, text = f"goldens/{key}", secrets.token_hex()
    at.open("the panel", f"{at.url}?golden={key}", ".panel-form textarea")
    at.read("one golden", golden, id=key)
    at.read("a golden's findings", f"{golden}/health")
    # At its end, so that a long text has to be compared with the one before.
    answer = page[1][at.expected][: -len(text)] + text
    said: dict[str, Any] = {at.expected: answer}
    at.write("edit", f"PATCH {golden}", said, **said)
    at.read("history", f"{golden}/history", lambda reply: text in str(reply))

    def show_history() -> bool:
        at.page.locator(".panel-tabs [role=tab]").get_by_text("History").dispatch_event("click")
        return at.shows(".history ins")

    at.page.reload()
    at.time("history", PAGE, show_history, bool, once=True)
    at.write("revert", f"POST {golden}/revert", {"to": 1}, id=key)
    at.write("comment", f"POST {golden}/comments", {"text": text}, text=text)
    at.read("comments", f"{golden}/comments", lambda reply: text in str(reply))
    asked: dict[str, Any] = {at.prompt: text}
    added = at.write("append", "POST goldens", asked, **asked)
    at.delete("delete one", f"goldens/{added['id']}")
    column = at.write("add a column", "POST columns", {"name": text}, name=text)
    at.write("rename a column", f"PATCH columns/{column['id']}", {"name": "new"}, name="new")
    at.delete("remove a column", f"columns/{column['id']}")
    at.read("search, after removing a column", "goldens?search=%23", grows=True, count=at.size)
    at.bulk("set a field on a page", "set", len(ids), ids=ids, field="name", value=text)
    at.bulk("finalize a page", "finalize", len(ids), ids=ids)
    at.bulk("unfinalize a page", "unfinalize", len(ids), ids=ids)


def bulk(at: Visit) -> None:
    size, tenth, tagged = at.size, at.size // 10, {"tag": "tenth"}
    rare = {"column": "category", "value": "rare"}
    at.bulk("tag a tenth", "tag", tenth, filter=rare, tags=["tenth"])
    at.read("filter: a tag", "goldens?tag=tenth", grows=True, count=tenth)
    at.read("the tags", "goldens/values", grows=True, values=[{"value": "tenth", "count": tenth}])
    at.open("coverage", f"{at.url}/health/coverage", "tbody tr", grows=True)
    if at.is_patient:
        name = secrets.token_hex(4)
        at.bulk("set a field on a tenth", "set", tenth, filter=tagged, field="name", value=name)
        other = at.server.create("datasets", "copies", kind=at.call("GET", "")["kind"])
        at.bulk("copy a tenth", "copy", tenth, filter=tagged, to=other)
        at.call("DELETE", f"/datasets/{other}?permanent=true")
        at.bulk("finalize all", "finalize", size)
        at.bulk("unfinalize all", "unfinalize", size)
        # All of them, since only then do they come back to the places that they had.
        at.bulk("tag all", "tag", size, tags=["all"])
        at.bulk("delete all", "delete", size)
        at.read("deleted goldens", "goldens?deleted=true&tag=all", grows=True, count=size)
        at.bulk("bring all back", "restore", size, filter={"tag": "all"})
        at.bulk("untag all", "tag", size, remove=["all"])
    at.bulk("untag a tenth", "tag", tenth, remove=["tenth"])
