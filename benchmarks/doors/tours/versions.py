import secrets

from benchmarks.doors.tours.editor import ROWS
from benchmarks.doors.visit import Visit

MANY = 500


def add_versions(at: Visit) -> None:
    """With an edit of the second golden before each, which makes its history long too."""
    golden = at.call("GET", "goldens")["results"][1]["id"]
    for n in range(MANY):
        at.call("PATCH", f"goldens/{golden}", {"comments": str(n)})
        at.call("POST", "versions", {})


def versioning(at: Visit) -> None:
    def change(count: int) -> None:
        renaming = {"action": "set", "field": "name", "value": secrets.token_hex(4)}
        at.call("POST", "goldens/bulk", {**renaming, "filter": {}, "limit": count})

    size, tenth = at.size, at.size // 10
    key = at.write("freeze a version", "POST versions", {}, grows=True, total_cases=size)["id"]
    version = f"versions/{key}"
    at.read("list versions", "versions", lambda reply: reply["results"][0]["id"] == key)
    at.open("list versions", f"{at.url}/versions", "tbody tr")
    at.read("a version's first page", f"goldens?version={key}", count=size)
    at.open("a version's first page", f"{at.url}?version={key}", ROWS)
    change(5)
    at.read("compare: five changed", f"{version}/diff", grows=True, changed=5)
    at.open("compare: five changed", f"{at.url}/{version}/diff", ".difference dl", grows=True)
    if at.is_patient:
        change(tenth)
        at.read("compare: a tenth changed", f"{version}/diff", grows=True, changed=tenth)
        at.write("restore a version", f"POST {version}/restore", {}, grows=True, changed=tenth)
    at.delete("delete a version", version, grows=True)
