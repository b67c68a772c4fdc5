from operator import itemgetter

from benchmarks.doors.visit import Visit

MANY = 2000


def add_datasets(at: Visit) -> None:
    """Every tenth has a golden that waits for the member's review."""
    for n in range(1, MANY):
        dataset = at.server.create("datasets", f"환불 {n}", description="About refunds. " * 20)
        if n % 10 == 0:
            at.server.post(dataset, "goldens", {"input": f"Question {n}"})
            assign = {"action": "assign", "filter": {}, "assignees": ["member"]}
            at.server.post(dataset, "goldens/bulk", assign)


def listing(at: Visit) -> None:
    at.read("list datasets", "/datasets", itemgetter("results"))
    at.read("search datasets", "/datasets?search=MAIN", count=1)
    at.read("one dataset", "", total_cases=at.size)
    at.open("list datasets", "/datasets", "tbody tr")
    at.open("search datasets", "/datasets?search=MAIN", f"tbody a[href='{at.url}']")
    at.open("dataset settings", f"{at.url}/settings", "input[name=alias]")


def copying(at: Visit) -> None:
    at.delete("trash a dataset", at.url)
    at.open("the trash", "/trash", "tbody tr")
    at.write("restore a dataset", "POST restore", total_cases=at.size)
    if at.is_patient:
        copy = at.write("duplicate", "POST duplicate", {}, grows=True, total_cases=at.size)
        purge = f"/datasets/{copy['id']}?permanent=true"
        with at.watching("delete a dataset for good", "edit", at.editor()):
            at.delete("delete a dataset for good", purge, grows=True)
