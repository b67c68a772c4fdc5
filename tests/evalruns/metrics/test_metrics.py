import asyncio
import unicodedata
from decimal import Decimal

import pytest

from evalruns.metrics.base import CannotScore, Case, Lacking
from evalruns.metrics.number import numbers_in
from evalruns.metrics.registry import metric_from, metric_types
from evalruns.targets.answers import Answer

REFUND = "환불은 7일 이내에 가능합니다"


def options(type, **settings):
    return metric_types()[type].options(data=settings)


def measure(type, actual, expected=None, *, golden=None, answer=None, **settings):
    given = options(type, name=type, threshold=1, gating=True, **settings)
    given.is_valid(raise_exception=True)
    case = Case({"expected_output": expected, **(golden or {})}, Answer(actual, **(answer or {})))
    return asyncio.run(metric_from({"type": type, **given.validated_data}).measure(case))


@pytest.mark.parametrize(
    ("actual", "expected", "strict", "normalized"),
    [
        (" Paris\n", "Paris", 1, 1),
        (unicodedata.normalize("NFD", REFUND), REFUND, 1, 1),
        ("paris.", "Paris", 0, 1),
        ("환불은 7일이내에 가능 합니다!", REFUND, 0, 1),
        ("1,000 won", "1000 won", 0, 1),
        ("15", "1.5", 0, 0),
        ("3", "-3", 0, 0),
        ("15", "1, 5", 0, 0),
        ("1,5", "1, 5.", 0, 1),
        ("53", "5 - 3", 0, 0),
        ("12", "1/2", 0, 0),
        ("15", "15%", 0, 0),
        ("!", "?", 0, 0),
        ("", "Paris", 0, 0),
    ],
)
def test_exact_match(actual, expected, strict, normalized):
    assert measure("exact_match", actual, expected).score == strict
    assert measure("exact_match", actual, expected, normalize=True).score == normalized


@pytest.mark.parametrize("type", ["exact_match", "character_f1", "chrf", "number"])
@pytest.mark.parametrize("expected", [None, "", " "])
def test_without_an_expected_output_there_is_no_score(type, expected):
    with pytest.raises(Lacking, match="no expected output"):
        measure(type, "anything", expected)


@pytest.mark.parametrize(
    ("actual", "f1", "chrf"),
    [
        ("환불은 7일이내에 가능 합니다", 1, 1),
        ("배송은 7일 걸립니다", 0.4545, 0.1293),
        ("환불은 7일 이내에 불가능합니다", 0.9630, 0.7143),
        ("7일 안에 환불하실 수 있어요", 0.4, 0.0934),
        (unicodedata.normalize("NFD", REFUND), 1, 1),
        ("", 0, 0),
    ],
)
def test_overlap_on_korean(actual, f1, chrf):
    assert measure("character_f1", actual, REFUND).score == pytest.approx(f1, abs=1e-4)
    assert measure("chrf", actual, REFUND).score == pytest.approx(chrf, abs=1e-4)


# The scores are sacreBLEU 2.6's.
@pytest.mark.parametrize(
    ("actual", "expected", "score"),
    [
        ("네", "네", 1),
        ("x", "y", 0),
        ("7일", "7일 이내", 0.4717),
        ("가나다라마바사", "가나", 0.5938),
        ("aaaa", "aaaaaaaa", 0.4186),
        ("Refund in 7 days.", "refund in 7 days", 0.8849),
    ],
)
def test_chrf_on_short_and_repeating_texts(actual, expected, score):
    assert measure("chrf", actual, expected).score == pytest.approx(score, abs=1e-4)


def test_phrases_from_a_list():
    assert measure("contains", "Within  7 DAYS", values=["within 7 days", "receipt"]) == (
        0.5,
        "Missing: “receipt”.",
    )
    assert measure("contains", "DAYS", values=["days"], ignore_case=False).score == 0
    assert measure("not_contains", "I am sorry", values=["Sorry"]) == (0, "Found: “Sorry”.")
    assert not options("contains").is_valid()


@pytest.mark.parametrize(
    ("cell", "separator"), [("환불\n 7일\n", ""), ('["환불", "7일"]', ""), ("환불, 7일", ",")]
)
def test_phrases_from_a_column(cell, separator):
    golden = {"custom_columns": {"핵심어": cell}}
    found = measure("contains", "환불 불가", golden=golden, column="핵심어", separator=separator)
    assert found == (0.5, "Missing: “7일”.")


def test_phrases_in_passages_and_in_every_reply_of_a_conversation():
    passages = {"retrieval_context": ["shipping", "refund policy"]}
    assert measure("contains", "", answer=passages, values=["refund"], where="passages").score == 1
    with pytest.raises(Lacking):
        measure("contains", "refund", values=["refund"], where="passages")
    with pytest.raises(Lacking):
        measure("not_contains", "refund", column="banned")
    said = [("user", "a"), ("assistant", "b"), ("assistant", "c")]
    turns = {"turns": [{"role": role, "content": content} for role, content in said]}
    assert measure("not_contains", "c", answer=turns, values=["a", "b"]).reason == "Found: “b”."


@pytest.mark.parametrize(("match", "score"), [("anywhere", 1), ("whole", 0), ("nowhere", 0)])
def test_regex(match, score):
    found = measure("regex", "번호는010-1234입니다", pattern=r"\d{3}-\d{4}", match=match)
    assert found.score == score


def test_patterns_are_bounded(monkeypatch):
    monkeypatch.setattr("evalruns.metrics.regexes.PATTERN_SECONDS", 0.05)
    slow, text = "^(a|aa)+$", "a" * 60 + "b"
    with pytest.raises(CannotScore, match="too long"):
        measure("regex", text, pattern=slow)
    with pytest.raises(CannotScore, match="too long"):
        measure("json_schema", f'"{text}"', schema={"pattern": slow})
    for pattern in ("(", "a{999999999}", "((a{900}){900}){900}"):
        assert not options("regex", pattern=pattern).is_valid()


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("It costs $1,234.50.", ["1234.5"]),
        ("가격은12,000원입니다", ["12000"]),
        ("3만 5천원, 배송비 2천5백원", ["35000", "2500"]),
        ("1억 2천5백만 원", ["125000000"]),
        ("1조 2천억 원, 2조원", ["1200000000000", "2000000000000"]),
        ("제3조에 따라 4조각", ["3", "4"]),
        ("$1.5 million, not 2 billion", ["1500000", "2000000000"]),
        ("84㎡, 25 m² at –3°C", ["84", "25", "-3"]),
        ("3만 2만", ["30000", "20000"]),
        ("기온은-3도, or −.5", ["-3", "-0.5"]),
        ("3-5 days with GPT-4", ["3", "5", "4"]),
        ("1,2,3 and １２ and 1e3", ["1", "2", "3", "12", "1000"]),
    ],
)
def test_numbers_as_people_write_them(text, numbers):
    assert list(numbers_in(text)) == [Decimal(number) for number in numbers]


@pytest.mark.parametrize(
    ("actual", "settings", "score"),
    [
        ("40 + 60 = 100", {}, 1),
        ("100.1", {}, 0),
        ("100.1", {"tolerance": 0.1}, 1),
        ("105", {"tolerance": 0.05, "relative": True}, 1),
        ("106", {"tolerance": 0.05, "relative": True}, 0),
        ("100 in 7 days", {"pick": "first"}, 1),
        ("3, 100, 7", {"pick": "closest"}, 1),
        ("many", {}, 0),
    ],
)
def test_number(actual, settings, score):
    assert measure("number", actual, "100", **settings).score == score


def test_json_schema():
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "properties": {"id": {"$ref": "#/definitions/id"}},
        "definitions": {"id": {"type": "string", "pattern": "^A"}},
    }
    assert measure("json_schema", '{"id": "A1"}', schema=schema).score == 1
    assert "$.id" in measure("json_schema", '{"id": "B1"}', schema=schema).reason
    assert measure("json_schema", "NaN").score == 0
    assert measure("json_schema", "```json\n{}\n```").score == 0
    assert measure("json_schema", "```json\n{}\n```", allow_code_block=True).score == 1
    for broken in ({"$ref": "#/missing"}, {"$ref": "#"}):
        with pytest.raises(CannotScore):
            measure("json_schema", "1", schema=broken)


@pytest.mark.parametrize(
    "schema", [{"items": {"$ref": "other.json"}}, {"type": "text"}, [], {"patternProperties": {}}]
)
def test_unusable_schemas_are_refused(schema):
    assert not options("json_schema", schema=schema).is_valid()


def call(name, **arguments):
    return {"name": name, "input_parameters": arguments or None}


@pytest.mark.parametrize(
    ("expected", "actual", "settings", "score"),
    [
        ([], [], {}, 1),
        ([], [call("a")], {}, 0),
        ([call("a"), call("b")], [], {"ordered": True}, 0),
        ([call("a"), call("b")], [call("b"), call("c"), call("a")], {}, 1),
        ([call("a"), call("b")], [call("b"), call("a")], {"ordered": True}, 0.5),
        ([call("a")], [call("a"), call("b")], {"allow_extra": False}, 0.5),
        ([call("a"), call("a")], [call("a")], {}, 0.5),
        ([call("a", x=1)], [call("a", x=1.0, y=2)], {}, 1),
        ([call("a", x=1)], [call("a", x=1, y=2)], {"arguments": "exact"}, 0),
        ([call("a", x=1)], [call("a", x=True)], {}, 0),
        ([call("a", x=1)], [call("a", x=2)], {"arguments": "ignore"}, 1),
        ([call("a"), call("a", x=1)], [call("a", x=1), call("a", x=2)], {}, 1),
    ],
)
def test_tool_correctness(expected, actual, settings, score):
    golden, answer = {"expected_tools": expected}, {"tools_called": actual}
    assert measure("tool_correctness", "", golden=golden, answer=answer, **settings).score == score


def test_latency():
    assert measure("latency", "", answer={"latency_ms": 80}, max_ms=100).score == 1
    assert measure("latency", "", answer={"latency_ms": 400}, max_ms=100).score == 0.25
    with pytest.raises(Lacking):
        measure("latency", "")
