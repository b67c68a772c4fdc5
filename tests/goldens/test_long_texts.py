"""Whatever goes through all goldens holds few long ones at a time, and misses none."""

import json

import pytest

from common import portions
from tests.clients import ok, signed_in
from tests.factories import DatasetFactory, add_goldens
from tests.goldens.files.importing import goldens, imported, pairs

ROWS = [{"input": f"Q{n}", "expected_output": f"{n:03} " * 250} for n in range(40)]
PAIRS = [(row["input"], row["expected_output"]) for row in ROWS]
IN_PAIRS = [16] + [2] * 12


@pytest.fixture
def path(dataset):
    add_goldens(dataset, *ROWS)
    return f"/datasets/{dataset.pk}"


@pytest.fixture
def held(monkeypatch):
    """The sizes of the portions that held long texts. Two of these goldens fill one."""
    fitting, sizes = portions.fitting, []

    def noted(rows, most):
        if (size := fitting(rows, most)) <= 2:
            sizes.append(len(rows))
        return size

    monkeypatch.setattr(portions, "CHARACTERS", 2500)
    monkeypatch.setattr(portions, "fitting", noted)
    return sizes


def test_an_import(api, dataset, held):

    assert pairs(imported(api, dataset, ROWS)) == PAIRS
    assert held == IN_PAIRS * 2  # and reading them back


def test_an_export(api, path, held):
    exported = b"".join(api.get(f"{path}/export/json").streaming_content)
    assert pairs(json.loads(exported)) == PAIRS
    assert held == IN_PAIRS


def test_a_bulk_action(api, dataset, path, held):
    other = DatasetFactory(owner=dataset.owner)
    ok(api.post(f"{path}/goldens/bulk", {"action": "copy", "filter": {}, "to": other.pk}))
    assert held == IN_PAIRS
    assert pairs(goldens(other)) == PAIRS


def test_comparing_texts_of_the_same_length(api, path, held):
    def rename(name):
        naming = {"action": "set", "filter": {}, "field": "name", "value": name}
        ok(api.post(f"{path}/goldens/bulk", naming))

    rename("one")
    version = ok(api.post(f"{path}/versions"), 201)["id"]
    rename("two")
    held.clear()
    assert ok(api.get(f"{path}/versions/{version}/diff"))["changed"] == len(ROWS)
    assert held[0] == 16
    assert set(held[1:]) == {1}


def test_restoring_a_version(api, dataset, path, held):
    version = ok(api.post(f"{path}/versions"), 201)["id"]
    shorten = {"action": "set", "filter": {}, "field": "expected_output", "value": "short"}
    ok(api.post(f"{path}/goldens/bulk", shorten))
    held.clear()
    assert ok(api.post(f"{path}/versions/{version}/restore", {}))["changed"] == len(ROWS)
    assert held == IN_PAIRS
    assert pairs(goldens(dataset)) == PAIRS


def test_the_editor_gets_its_rows_unswollen_and_as_text(owner, dataset):
    text = "환불 </script><!-- <script> &amp; \\< \u2028."
    add_goldens(dataset, text)
    page = signed_in(owner).get(f"/datasets/{dataset.pk}").text
    data = page.partition('<script id="setup" type="application/json">')[2].partition("<")[0]
    assert "환불" in data
    assert json.loads(data)["first"]["results"][0]["input"] == text
