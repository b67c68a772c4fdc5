import html
import re

from benchmarks.doors.shapes import NEEDLE
from benchmarks.doors.visit import Visit
from benchmarks.timing import check

LIST = re.compile(r'<th scope="row"[^>]*>\s*<a href="(/admin/\w+/(\w+)/)"')
ROW = re.compile(r'<th class="field-[^"]*"><a href="([^"]+)"')
COUNTS_GOLDENS = {"golden", "assignment"}


def admin(at: Visit) -> None:
    """Every list that the index links to, and the page of its first row."""
    read = at.admin
    lists = LIST.findall(read("the index", "/admin/", "/admin/goldens/golden/"))
    check(lists, "the index links to no list")
    for path, model in lists:
        page = read(f"{model} list", path, 'id="content"', grows=model in COUNTS_GOLDENS)
        if row := ROW.search(page):
            read(f"{model} page", html.unescape(row[1]), f'id="{model}_form"')
    goldens = "/admin/goldens/golden/"
    read("a dataset's goldens", f"{goldens}?dataset={at.dataset}", "field-prompt", grows=True)
    read("search goldens", f"{goldens}?q={NEEDLE}", "field-prompt", grows=True)
    read("search assignments", "/admin/review/assignment/?q=main", 'id="changelist"', grows=True)
    read("confirm deleting a dataset", f"/admin/datasets/dataset/{at.dataset}/delete/", "for good")
