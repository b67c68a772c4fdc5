"""Goldens in and out: as files, by the DeepEval SDK's calls, and from the command line."""

import io
import json
from functools import partial
from zipfile import ZipFile

from benchmarks import workload
from benchmarks.doors import shapes
from benchmarks.doors.visit import REST, SDK, Visit, saying

PUSHED = 1000
SHEET = "xl/worksheets/sheet1.xml"
COUNTERS = {
    "csv": lambda data: sum(1 for _row in workload.from_csv(data)),
    "jsonl": lambda data: data.count(b"\n"),
    "json": lambda data: len(json.loads(data)),
    "xlsx": lambda data: ZipFile(io.BytesIO(data)).read(SHEET).count(b"</row>") - 1,
}
EXCEL_CELL = 32_767
LARGEST_IMPORT = 2**30  # which a million goldens pass as JSON


def files(at: Visit) -> None:
    server, dataset = at.server, at.call("GET", "")

    few = server.get(at.dataset, "export/csv", search=shapes.NEEDLE)
    for name, form in (
        ("import a duplicate, skipping it", [("skip_duplicates", "true")]),
        ("import an update by input", [("mode", "update"), ("key", at.prompt)]),
    ):
        at.time(name, REST, partial(server.load, at.dataset, few, *form), at.size.__eq__)

    formats = list(COUNTERS) if at.is_patient else ["jsonl"]
    if len(few) > EXCEL_CELL and "xlsx" in formats:  # The one golden's answer would not fit.
        formats.remove("xlsx")
    for name in formats:
        data = at.time(
            f"export {name.upper()}",
            REST,
            partial(server.get, at.dataset, f"export/{name}"),
            lambda data, name=name: COUNTERS[name](data) == at.size,  # type: ignore[misc]
            grows=True,
            once=True,
        )
        if at.is_patient and len(data) <= LARGEST_IMPORT:
            other = server.create("datasets", name, kind=dataset["kind"])
            again = partial(server.load, other, data)
            label = f"import the {name.upper()} export"
            at.time(label, REST, again, at.size.__eq__, grows=True, once=True)
            at.call("DELETE", f"/datasets/{other}?permanent=true")


def sdk(at: Visit) -> None:
    rows = map(shapes.plain, range(PUSHED))
    pushed = {
        "goldens": [{"input": r["input"], "expectedOutput": r["expected_output"]} for r in rows]
    }
    made = at.time(
        f"push {PUSHED:,}",
        SDK,
        lambda: json.loads(at.server.sdk("POST", "datasets/pushed", pushed))["data"]["id"],
        lambda dataset: at.server.count(dataset) == PUSHED,
        once=True,
    )
    at.call("DELETE", f"/datasets/{made}?permanent=true")
    if at.is_patient:
        pull = partial(at.server.sdk, "GET", "datasets/main?finalized=false")
        # The dataset has an id too.
        at.time("pull", SDK, pull, lambda data: data.count(b'{"id":') == at.size + 1, grows=True)


def commands(at: Visit) -> None:
    file = at.server.home / "pulled.csv"

    def pull(name: str, count: int, *options: str) -> None:
        arguments = ("pull", "--dataset", "main", "--output", str(file), *options)

        def is_whole(_printed: str) -> bool:
            return COUNTERS["csv"](file.read_bytes()) == count

        at.command(name, *arguments, is_right=is_whole, grows=True)

    at.command("start-up", "pull", "--help", is_right=saying("--dataset"))
    pull("pull one, by search", 1, "--search", shapes.NEEDLE)
    update = ("push", str(file), "--dataset", "main", "--mode", "update")
    at.command("push one, as an update", *update, is_right=saying("1 unchanged"))
    if at.is_patient:
        pull("pull", at.size)
        at.command(
            "push all, as an update", *update, is_right=saying(f"{at.size:,} unchanged"), grows=True
        )
    file.unlink()
