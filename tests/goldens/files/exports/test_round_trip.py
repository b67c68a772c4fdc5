"""What is exported comes back the same, in another dataset and as an update of its own."""

import io
import os

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from common import json
from datasets.models import Kind
from goldens.fields import CUSTOM, FIELDS
from goldens.files.exports.formats import FORMATS, TABLE_FORMATS
from goldens.images import PLACEHOLDER
from goldens.models import Image
from goldens.selectors import Listing
from tests.clients import ok
from tests.factories import DatasetFactory, add_goldens
from tests.goldens.files.exports.strategies import NASTY, contents
from tests.images import png
from tests.jobs import work

EXAMPLES = int(os.environ.get("GOLDBENCH_EXAMPLES", "10"))


def imported(api, dataset, body, **form):
    started = ok(api.upload(f"/datasets/{dataset.pk}/imports", file=io.BytesIO(body), **form), 202)
    work()
    job = ok(api.get(f"/imports/{started['id']}"))
    assert (job["status"], job["errors"]) == ("succeeded", [])
    dataset.refresh_from_db()
    return job


def kept(dataset, format):
    """What the format must keep. A table cannot tell an absent text from an empty one."""

    def present(values):
        absent = (None, "") if format in TABLE_FORMATS else (None,)
        return {name: value for name, value in values.items() if value not in absent}

    names = [*FIELDS[dataset.kind], "tags", "must_pass"]
    return [
        present({name: golden[name] for name in names}) | {CUSTOM: present(golden[CUSTOM])}
        for golden in Listing(dataset)
    ]


def check_round_trip(api, kind, columns, goldens):
    source = DatasetFactory(owner=api.user, kind=kind)
    for name in columns:
        ok(api.post(f"/datasets/{source.pk}/columns", {"name": name}), 201)
    source.refresh_from_db()
    add_goldens(source, *goldens)
    for format in FORMATS:
        body = api.get(f"/datasets/{source.pk}/export/{format}").getvalue()
        copy = DatasetFactory(owner=api.user, kind=kind)
        imported(api, copy, body)
        assert kept(copy, format) == kept(source, format), format
        assert json.same(kept(copy, format), kept(source, format)), format
        assert set(copy.custom_columns) <= set(source.custom_columns), format

        job = imported(api, source, body, mode="update")
        assert (job["added"], job["updated"], job["unchanged"]) == (0, 0, len(goldens)), format


@pytest.mark.parametrize("kind", Kind.values)
@settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_any_content(api, kind, data):
    check_round_trip(api, kind, *data.draw(contents(kind)))


def test_every_pair_of_nasty_texts(api):
    texts = [first + second for first in NASTY for second in ["", *NASTY]]
    rows = [texts[start : start + 10] for start in range(0, len(texts), 10)]
    columns = [f"{start}column {n}" for n, start in enumerate("'=+-@\",;|_")]
    goldens = [{"input": "q", CUSTOM: dict(zip(columns, row, strict=False))} for row in rows]
    goldens += [{"input": f"{text}q", "context": [text], "comments": text} for text in NASTY]
    check_round_trip(api, Kind.SINGLE_TURN, columns, goldens)


def test_a_zip_brings_its_images_to_a_server_that_lacks_them(api, dataset):
    image = ok(api.upload(f"/datasets/{dataset.pk}/images", file=png()), 201)
    add_goldens(dataset, f"What is {image['placeholder']}?")
    body = api.get(f"/datasets/{dataset.pk}/export/zip").getvalue()
    ok(api.delete(f"/datasets/{dataset.pk}?permanent=true"), 204)
    Image.objects.all().delete()

    copy = DatasetFactory(owner=api.user)
    imported(api, copy, body)
    [golden] = Listing(copy)
    [image_id] = PLACEHOLDER.findall(golden["input"])
    assert api.client.get(f"/images/{image_id}").getvalue() == png().getvalue()


HELLO = [{"role": "user", "content": "Hi\nthere"}, {"role": "assistant", "content": "안녕하세요"}]


@pytest.mark.parametrize(
    ("name", "items", "plain"),
    [
        ("tags", ["환불", "very urgent"], "환불, very urgent"),
        ("tags", ["a,b"], None),
        ("context", ["[1] a | b\nc"], "[1] a | b\nc"),
        ("context", ["a", "b"], None),
        ("context", ['["a"]'], None),
        ("context", [" "], None),
        ("expected_tools", [{"name": "search"}, {"name": "refund"}], "search, refund"),
        ("expected_tools", [{"name": "search", "output": 1}], None),
        ("expected_tools", [{"name": "[search"}], None),
        ("turns", HELLO, "user: Hi\nthere\nassistant: 안녕하세요"),
        ("turns", [{"role": "user", "content": "Say\nbot: no"}], None),
    ],
)
def test_a_workbook_has_a_list_as_plain_text_if_that_loses_nothing(api, name, items, plain):
    kind, prompt = (Kind.MULTI_TURN, "scenario") if name == "turns" else (Kind.SINGLE_TURN, "input")
    source, copy = DatasetFactory.create_batch(2, owner=api.user, kind=kind)
    ok(api.post(f"/datasets/{source.pk}/goldens", {prompt: "q", name: items}), 201)

    body = api.get(f"/datasets/{source.pk}/export/xlsx").getvalue()

    header, row = openpyxl.load_workbook(io.BytesIO(body)).active.values
    assert row[header.index(name)] == (plain or json.dumps(items))
    imported(api, copy, body)
    assert [golden[name] for golden in Listing(copy)] == [items]


def test_a_separator_is_not_proposed_again_for_our_own_export(api, dataset):
    add_goldens(dataset, {"input": "q", "context": ["One passage,\nof two lines"]})
    path = f"/datasets/{dataset.pk}"
    body = api.get(f"{path}/export/xlsx").getvalue()
    imported(api, dataset, body, context_separator="newline")
    upload = ok(api.upload(f"{path}/uploads", file=io.BytesIO(body)), 201)
    preview = ok(api.get(f"{path}/uploads/{upload['id']}"))
    assert (preview["is_remembered"], preview["context_separator"]) == (True, None)
