"""A request, its reply, and what the reply's status means."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from django.utils.translation import gettext as _

from evalruns.outbound.failures import CallFailed, Cause, quoting


@dataclass(slots=True)
class Request:
    method: str
    url: str
    headers: Mapping[str, str]
    body: bytes | None = None


@dataclass(slots=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    content_type: str
    text: str
    latency_ms: float

    @property
    def worth_retrying(self) -> bool:
        return self.status == 429 or self.status >= 500

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asks us to wait, given as a number or as a date."""
        value = self.headers.get("Retry-After", "")
        try:
            seconds = float(value)
        except ValueError:
            try:
                moment = parsedate_to_datetime(value)
            except ValueError:
                return None
            moment = moment.replace(tzinfo=moment.tzinfo or UTC)
            seconds = (moment - datetime.now(UTC)).total_seconds()
        return max(seconds, 0) if math.isfinite(seconds) else None

    def raise_for_status(self) -> None:
        if self.status < 300:
            return
        said = self.text
        if self.status < 400:
            cause, said = Cause.REDIRECT, self.headers.get("Location", "")
            message = _("The reply is a redirect (HTTP %(status)s), which is not followed.")
        elif self.status in (401, 403):
            cause, message = Cause.CREDENTIALS, _("The credentials were refused (HTTP %(status)s).")
        elif self.status == 407:
            cause, message = Cause.PROXY, _("The proxy refused the call (HTTP %(status)s).")
        elif self.status == 429:
            cause = Cause.RATE_LIMITED
            message = _("Too many calls (HTTP %(status)s). Lower the target’s rate or concurrency.")
        elif self.status < 500:
            cause, message = Cause.REJECTED, _("The request was rejected (HTTP %(status)s).")
        else:
            cause, message = Cause.SERVER, _("The server failed (HTTP %(status)s).")
        raise CallFailed(cause, quoting(message % {"status": self.status}, said))
