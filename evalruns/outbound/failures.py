"""Why an outbound call gave no usable reply."""

from enum import StrEnum


class Cause(StrEnum):
    REFUSED = "address_refused"
    DNS = "dns"
    PROXY = "proxy"
    CERTIFICATE = "certificate"
    CONNECTION = "connection"
    TIMEOUT = "timeout"
    TOO_LARGE = "reply_too_large"
    REDIRECT = "redirect"
    CREDENTIALS = "credentials"
    RATE_LIMITED = "rate_limited"
    REJECTED = "request_rejected"
    SERVER = "server_error"
    CONTENT_FILTER = "content_filter"
    UNREADABLE = "unreadable_reply"


class CallFailed(Exception):
    def __init__(self, cause: Cause, message: str, *, allowable: str | None = None) -> None:
        super().__init__(message)
        self.cause = cause
        self.message = message
        # The "host:port" that a superuser could allow so that the call goes through.
        self.allowable = allowable


def shortened(text: str, length: int) -> str:
    """Cut text short between words.

    Secrets are masked later by their whole value, so a cut inside one would leak its start.
    """
    if len(text) <= length:
        return text
    return text[: max(text.rfind(mark, 0, length) for mark in ' \n",') + 1] + "…"


def excerpt(text: str, length: int = 300) -> str:
    """The start of a text on one line, for a message."""
    return " ".join(shortened(text, length).split())


def quoting(message: str, said: str) -> str:
    """What the other side said goes on a line of its own, which pages fold away."""
    return f"{message}\n{excerpt(said)}".strip()
