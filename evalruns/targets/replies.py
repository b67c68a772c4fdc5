"""Reading an app's reply, plain or streamed, by the paths of its target."""

import json
import re
from collections.abc import Iterator
from typing import Any

import jmespath
from django.utils.translation import gettext as _
from jmespath.exceptions import JMESPathError

from evalruns.outbound.failures import CallFailed, Cause, quoting
from evalruns.outbound.messages import Reply
from evalruns.targets.answers import Answer
from evalruns.targets.specs import PATHS, TargetSpec
from evalruns.targets.templating import MAX_DEPTH, to_json, too_deep
from goldens.files.cells.values import passage_in

EVENT_STREAM = "text/event-stream"
JSON_LINES = ("application/x-ndjson", "application/jsonl")
LINE_END = re.compile(r"\r\n|\r|\n")
ARGUMENT_KEYS = ("input_parameters", "arguments", "args", "input", "parameters")
MAX_TOKENS = 10**9

# Python apps write NaN, which is not JSON and cannot be stored.
_decode = json.JSONDecoder(parse_constant=lambda name: None).decode


def parse_json(text: str) -> Any:
    """The value that `text` holds, or None if it is not JSON or is nested absurdly deep."""
    try:
        value = _decode(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return None if text.count("[") + text.count("{") > MAX_DEPTH and too_deep(value) else value


def unreadable(message: str, text: str) -> CallFailed:
    return CallFailed(Cause.UNREADABLE, quoting(message, text))


def is_stream(reply: Reply) -> bool:
    return reply.content_type == EVENT_STREAM or reply.content_type in JSON_LINES


def pieces_of(reply: Reply) -> list[str]:
    """The data of each event of a stream, or else the whole reply as one piece."""
    if reply.content_type == EVENT_STREAM:
        return list(_event_data(reply.text))
    if reply.content_type in JSON_LINES:
        return [line for line in LINE_END.split(reply.text) if line]
    return [reply.text]


def _stream_failed(data: str) -> CallFailed:
    message = _("The stream reported an error.")
    return CallFailed(Cause.SERVER, quoting(message, data))


def _event_data(stream: str) -> Iterator[str]:
    event, lines = "", list[str]()
    for line in [*LINE_END.split(stream.removeprefix("\ufeff")), ""]:
        name, _colon, value = line.partition(":")
        if name == "data":
            lines.append(value.removeprefix(" "))
        elif name == "event":
            event = value.strip()
        elif not line:
            data = "\n".join(lines)
            if event == "error":
                raise _stream_failed(data)
            if lines and data != "[DONE]":
                yield data
            event, lines = "", []


def _text(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value)


def tool_call(value: Any) -> dict[str, Any]:
    """A tool call in a golden's shape, from a bare name or the common providers' shapes."""
    call = {"name": value} if isinstance(value, str) else value
    if isinstance(call, dict) and isinstance(call.get("function"), dict):
        call = call["function"]
    if not isinstance(call, dict) or not isinstance(call.get("name"), str):
        raise unreadable(_("A tool call in the reply has no name."), _text(value))
    arguments = next((call[key] for key in ARGUMENT_KEYS if key in call), None)
    if isinstance(arguments, str):
        arguments = parse_json(arguments)
    read = {
        "name": call["name"],
        "input_parameters": arguments if isinstance(arguments, dict) else None,
        "output": call.get("output"),
    }
    return {key: part for key, part in read.items() if part is not None}


def token_count(value: Any) -> int | None:
    return int(value) if isinstance(value, int | float) and 0 <= value < MAX_TOKENS else None


class ReplyReader:
    def __init__(self, spec: TargetSpec) -> None:
        self.paths = {
            name: jmespath.compile(path) for name in PATHS if (path := getattr(spec, name))
        }
        self.joins = spec.stream_mode == "join"

    def read(self, reply: Reply) -> tuple[Answer, Any]:
        """The answer, and the state that the app wants back on the next turn."""
        pieces = pieces_of(reply)
        found = self._search(pieces, is_stream(reply))
        outputs = found.get("output_path", pieces)
        if not outputs:
            raise self._no_answer(reply)
        answer = Answer(
            actual_output="".join(map(_text, outputs)) if self.joins else _text(outputs[-1]),
            latency_ms=reply.latency_ms,
        )
        # A path that finds nothing means that the app retrieved or called nothing.
        if "context_path" in found:
            answer.retrieval_context = [
                _text(passage_in(item)) for item in self._items(found["context_path"])
            ]
        if "tools_path" in found:
            answer.tools_called = [tool_call(item) for item in self._items(found["tools_path"])]
        last = {name: values[-1] for name, values in found.items() if values}
        answer.input_tokens = token_count(last.get("input_tokens_path"))
        answer.output_tokens = token_count(last.get("output_tokens_path"))
        return answer, last.get("state_path")

    def _search(self, pieces: list[str], streamed: bool) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = {name: [] for name in self.paths}
        for piece in pieces if self.paths else ():
            if (document := parse_json(piece)) is None:
                # Streams also carry words such as "ping", but this may be part of the answer.
                if streamed and piece.lstrip().startswith("{"):
                    raise unreadable(
                        _("An event of the stream is cut short or is not JSON."), piece
                    )
                continue
            # The status was sent long ago, so this is how a stream says that it broke off.
            if streamed and isinstance(document, dict) and document.get("error"):
                raise _stream_failed(piece)
            for name, path in self.paths.items():
                try:
                    value = path.search(document)
                except (JMESPathError, TypeError, ValueError) as error:
                    message = _("The path “%(path)s” does not fit the reply.")
                    raise unreadable(message % {"path": path.expression}, str(error)) from None
                if value is not None:
                    found[name].append(value)
        return found

    def _items(self, values: list[Any]) -> Iterator[Any]:
        for value in values if self.joins else values[-1:]:
            yield from value if isinstance(value, list) else [value]

    def _no_answer(self, reply: Reply) -> CallFailed:
        if "output_path" not in self.paths:
            return unreadable(_("The stream holds no data."), reply.text)
        if not is_stream(reply) and parse_json(reply.text) is None:
            return unreadable(_("The reply is not JSON."), reply.text)
        message = _("The reply has nothing at “%(path)s”.")
        return unreadable(message % {"path": self.paths["output_path"].expression}, reply.text)
