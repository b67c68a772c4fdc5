"""`push` and `pull` as people run them: in a process of their own, against a live server."""

import json
import signal
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from config.client.api import Client
from datasets.models import Dataset
from goldens.files.models import Import
from goldens.selectors import Listing
from tests.clients import token_for
from tests.config.terminal import Terminal
from tests.factories import add_goldens
from tests.server import free_port


def answers(dataset):
    return {golden["input"]: golden["expected_output"] for golden in Listing(dataset)}


def test_push_pull_edit_and_push_again(terminal, dataset, tmp_path):
    (tmp_path / "질문.csv").write_bytes(
        "ask,answer\n환불 되나요?,007\nWhen?,Friday\n".encode("cp949")
    )
    push = "push 질문.csv --dataset Returns --map ask=input"
    assert "Dry run for “Returns”: 2 added" in terminal.run(f"{push} --dry-run")
    assert answers(dataset) == {}
    assert "2 added" in terminal.run(push)

    terminal.run("pull --dataset Returns --output out.csv")
    pulled = tmp_path / "out.csv"
    pulled.write_bytes(pulled.read_bytes().replace(b"Friday", b"Monday"))
    said = terminal.run("push out.csv --dataset Returns --mode update")
    assert "0 added, 1 updated, 1 unchanged" in said
    assert answers(dataset) == {"환불 되나요?": "007", "When?": "Monday"}


def test_an_update_that_leaves_rows_out_does_not_exit_with_success(terminal, dataset):
    add_goldens(dataset, {"input": "Q", "expected_output": "A"}, finalized=True)
    line = "push - --dataset Returns --mode update --key input"
    assert "row 2" in terminal.run(line, 1, stdin="input,expected_output\nQ,B\n")
    assert answers(dataset) == {"Q": "A"}


def test_a_bad_file_names_its_rows_and_leaves_no_new_dataset(terminal):
    line = "push - --dataset New --create single_turn"
    assert "row 4, column “input”" in terminal.run(line, 1, stdin="input,answer\nQ,A\n,B\n,C\n")
    assert not Dataset.objects.exists()
    terminal.run(line, stdin="input,answer\nQ,A\n")
    assert answers(Dataset.objects.get(alias="New")) == {"Q": "A"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_cancels_the_import(live_server, dataset, tmp_path, stop):
    (tmp_path / "a.csv").write_text("input\nQ\n")
    terminal = Terminal(tmp_path, live_server.url, token_for(dataset.owner))
    process = terminal.start("push a.csv --dataset Returns", TTY_COMPATIBLE="1", TERM="xterm")
    assert any("Waiting for a worker" in line for line in process.stderr)
    process.send_signal(stop)
    assert "cancelled" in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert Import.objects.get().status == "cancelled"


def test_pull_filters_and_writes_to_standard_output(terminal, dataset):
    add_goldens(dataset, "환불", finalized=True)
    add_goldens(dataset, "Draft")
    out = terminal.run("pull --dataset Returns --output - --format json --finalized")
    assert [golden["input"] for golden in json.loads(out)] == ["환불"]


def test_errors_name_their_cause_and_leave_the_output_alone(terminal, dataset, teammate, tmp_path):
    add_goldens(dataset, "x" * 40_000)
    (tmp_path / "old.xlsx").write_text("kept")
    pull = "pull --dataset Returns --output old.xlsx"
    assert "32,767" in terminal.run(pull, 2)
    assert "alias “Return”" in terminal.run(pull.replace("Returns", "Return"), 2)
    assert "--format" in terminal.run("pull --dataset Returns --output old.txt", 2)
    assert "Set GOLDBENCH_TOKEN" in terminal.run(pull, 2, GOLDBENCH_TOKEN="")
    assert "does not accept" in terminal.run(pull, 2, GOLDBENCH_TOKEN="wrong")
    assert "must be an address" in terminal.run(pull, 2, GOLDBENCH_URL="localhost")
    assert "no path" in terminal.run(pull, 2, GOLDBENCH_URL="http://localhost/api/v1")
    assert "refused" in terminal.run(pull, 2, GOLDBENCH_URL=f"http://127.0.0.1:{free_port()}")
    assert "gone.csv" in terminal.run("push gone.csv --dataset Returns", 2)
    terminal.run("push old.xlsx --dataset Returns", 2, GOLDBENCH_TOKEN=token_for(teammate))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.xlsx": "kept"}


@pytest.mark.parametrize(
    ("status", "header", "said"),
    [
        (200, ("Content-Length", "1000"), "cut short"),
        (302, ("Location", "/sign-in"), "points to /sign-in"),
        (404, ("Content-Type", "text/html"), "Check GOLDBENCH_URL"),
        (502, ("Content-Type", "text/html"), "502"),
    ],
)
def test_a_broken_download_leaves_the_output_alone(tmp_path, status, header, said):
    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            is_export = "/export/" in self.path
            self.send_response(status if is_export else 200)
            if is_export:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(b'{"results": [{"id": "1", "alias": "Returns"}]}')

    (tmp_path / "old.csv").write_text("kept")
    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        terminal = Terminal(tmp_path, f"http://127.0.0.1:{proxy.server_port}", "token")
        assert said in terminal.run("pull --dataset Returns --output old.csv", 2)
        proxy.shutdown()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.csv": "kept"}


@pytest.mark.parametrize(("length", "largest"), [(1, 200), (100_000, 25)])
def test_a_list_is_read_whole_in_pages_that_suit_its_texts(monkeypatch, length, largest):
    items, sizes = [{"id": n, "text": "x" * length} for n in range(700)], []

    def get(self, path, page, page_size, bookmark="0"):
        sizes.append(page_size)
        start, stop = (page - 1) * page_size, page * page_size
        assert bookmark == str(start)
        onward = f"http://host{path}?bookmark={stop}&page={page + 1}&page_size={page_size}"
        return {"results": items[start:stop], "next": onward if stop < len(items) else None}

    monkeypatch.setenv("GOLDBENCH_TOKEN", "token")
    monkeypatch.setattr(Client, "get", get)
    assert list(Client().every("/results")) == items
    assert max(sizes) == largest
