"""A golden as the SDK can read it. One value that it cannot would fail the whole pull."""

from collections.abc import Callable
from typing import IO, Any

from django.http import HttpRequest

from common import json
from common.streaming import raw_rows
from datasets.models import Dataset, Kind
from goldens.fields import CUSTOM
from goldens.filters import GoldenFilter
from goldens.images import with_urls
from goldens.sdk.pictures import only_web_placeholders
from goldens.selectors import Listing

Wire = dict[str, Any]

LISTS: dict[str, str] = {Kind.SINGLE_TURN: "goldens", Kind.MULTI_TURN: "conversationalGoldens"}
SERVED_ROLES = ("user", "assistant")
# DeepEval's own fields. It would drop any other, and its next update would then clear that one.
OF_BOTH_KINDS = (
    "name",
    "context",
    "comments",
    "additional_metadata",
    "expectations",
    "expected_labels",
)
SERVED_FIELDS: dict[str, tuple[str, ...]] = {
    Kind.SINGLE_TURN: (
        *("input", "expected_output", "expected_tools"),
        *("actual_output", "retrieval_context", "tools_called"),
        *("source_file", "token_cost", "input_token_count", "output_token_count"),
        *OF_BOTH_KINDS,
    ),
    Kind.MULTI_TURN: ("scenario", "expected_outcome", "user_description", "turns", *OF_BOTH_KINDS),
}
# Imported turns may hold anything. Audio is left out, since it could name a file of the puller's.
TURN_PARTS: dict[str, tuple[str, type]] = {
    "role": ("role", str),
    "content": ("content", str),
    "user_id": ("userId", str),
    "retrieval_context": ("retrievalContext", list),
    "interrupted": ("interrupted", bool),
    "provider_transcript": ("providerTranscript", str),
    "metadata": ("additionalMetadata", dict),  # the one spelling that every version reads
}


def write_pull(dataset: Dataset, by: GoldenFilter, request: HttpRequest, file: IO[bytes]) -> None:
    """The whole reply to a pull, from one query."""
    listing = Listing(dataset, by)
    serve = server_for(dataset, listing.columns, request)
    data = {"id": dataset.pk, "version": listing.version and listing.version.name}
    file.write(
        b'{"success":true,"data":%s,"%s":[' % (json.encode(data)[:-1], LISTS[dataset.kind].encode())
    )
    rows = listing.rows.values_list("golden" if listing.version else "id", "revision__content")
    before = b""
    for golden_id, content in raw_rows(rows):
        file.write(before + json.encode(serve(golden_id, content)))
        before = b","
    file.write(b"]}}")


def server_for(
    dataset: Dataset, columns: list[dict[str, str]], request: HttpRequest
) -> Callable[[str, str], Wire]:
    """Turns a golden's id and its revision's JSON into what a pull serves."""
    keys = {name: _camel(name) for name in SERVED_FIELDS[dataset.kind]}
    names = [(column["id"], column["name"]) for column in columns]
    addressed = with_urls(dataset, request)

    def serve(golden_id: str, content: str) -> Wire:
        golden: Wire = {"id": golden_id}
        for name, value in json.decode(only_web_placeholders(addressed(content))).items():
            if name in keys:
                golden[keys[name]] = WRITERS[name](value) if name in WRITERS else value
            elif name == CUSTOM:
                golden["customColumnKeyValues"] = {
                    n: value[key] for key, n in names if key in value
                }
        return golden

    return serve


def _camel(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(map(str.title, others))


def _calls(calls: list[Wire]) -> list[Wire]:
    return [
        {_camel(key): value for key, value in call.items() if value is not None}
        | {"type": "MCP" if (call.get("type") or "").upper() == "MCP" else "FUNCTION"}
        for call in calls
    ]


def _turns(turns: list[Wire]) -> list[Wire]:
    return [_turn(turn) for turn in turns if turn["role"] in SERVED_ROLES]


def _turn(turn: Wire) -> Wire:
    served = {
        key: turn[name]
        for name, (key, shape) in TURN_PARTS.items()
        if isinstance(turn.get(name), shape)
    }
    if turn.get("tools_called") is not None:
        served["toolsCalled"] = _calls(turn["tools_called"])
    if type(latency := turn.get("latency_ms")) in (int, float):
        served["latencyMs"] = latency
    return served


def _expectations(given: Wire) -> Wire:
    must_not = given.get("must_not", given.get("mustNot"))
    return {"must": _conditions(given.get("must")), "mustNot": _conditions(must_not)}


def _conditions(given: Any) -> list[str]:
    items = given if isinstance(given, list) else [given]
    return [item.strip() for item in items if isinstance(item, str) and item.strip()]


def _labels(labels: Wire) -> dict[str, str]:
    present = ((name, label) for name, label in labels.items() if label is not None)
    return {name: label if isinstance(label, str) else json.dumps(label) for name, label in present}


WRITERS: dict[str, Callable[[Any], Any]] = {
    "tools_called": _calls,
    "expected_tools": _calls,
    "turns": _turns,
    "expectations": _expectations,
    "expected_labels": _labels,
}
