"""The REST API, as the client commands call it."""

import json
import os
import re
import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse
from itertools import chain
from typing import IO, Any
from urllib.error import HTTPError
from urllib.parse import parse_qsl, urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from django.core.exceptions import ImproperlyConfigured

from config.public_url import public_url

DEFAULT_URL = "http://127.0.0.1:8000"
PIECE = 1 << 18
TIMEOUT = 900  # seconds of silence: an export says nothing until the whole file is written
PATIENCE = 60  # seconds for which a job is awaited while the server restarts
PAGE_SIZES = (25, 50, 100, 200)
ACTIVE = ("pending", "running")
TOKEN_CAUSES = "It is mistyped, revoked or expired, or from another server."
# For an answer that does not come from Goldbench.
ADVICE = {
    **dict.fromkeys([404, 405, 501], "Check GOLDBENCH_URL."),
    413: "Raise the limit on a request's size in the proxy.",
}


class ClientError(Exception):
    """Its text is for the person at the terminal."""


class Unreachable(ClientError):
    pass


class Refused(ClientError):
    def __init__(self, message: str, details: list[dict[str, Any]]) -> None:
        super().__init__(message)
        self.details = details


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *args: Any) -> None:
        """A redirect would take the token along, and turn an upload into a GET."""


class Client:
    def __init__(self) -> None:
        try:
            self.url = public_url() or DEFAULT_URL
        except ImproperlyConfigured as error:
            raise ClientError(str(error)) from None
        self._token = os.environ.get("GOLDBENCH_TOKEN", "").strip()
        if not re.fullmatch("[!-~]+", self._token):
            raise ClientError("Set GOLDBENCH_TOKEN to a token from the API tokens page.")
        self._opener = build_opener(_NoRedirects)

    def get(self, path: str, **query: Any) -> Any:
        return self._reply(self._request("GET", path, query))

    def delete(self, path: str, **query: Any) -> None:
        self._reply(self._request("DELETE", path, query))

    def post(self, path: str, **body: Any) -> Any:
        request = self._request("POST", path)
        request.data = json.dumps(body).encode()
        request.add_header("Content-Type", "application/json")
        return self._reply(request)

    def upload(self, path: str, file: IO[bytes], *, name: str, size: int) -> Any:
        """Send `size` bytes as the multipart field `file`, a piece at a time."""
        boundary = secrets.token_hex(16)
        name = re.sub(r'["\\\r\n]', "_", name)
        disposition = f'Content-Disposition: form-data; name="file"; filename="{name}"'
        head = f"--{boundary}\r\n{disposition}\r\n\r\n".encode(errors="replace")
        tail = f"\r\n--{boundary}--\r\n".encode()
        request = self._request("POST", path)
        request.data = chain([head], _pieces(file, size), [tail])
        request.add_header("Content-Type", f"multipart/form-data; boundary={boundary}")
        request.add_header("Content-Length", str(len(head) + size + len(tail)))
        return self._reply(request)

    def download(self, path: str, **query: Any) -> tuple[int | None, Iterator[bytes]]:
        """The file's size, if the server says, and its pieces."""
        response = self._open(self._request("GET", path, query))
        return response.length, self._body(response)

    def dataset(self, alias: str) -> dict[str, Any] | None:
        found = self.get("/datasets", alias=alias)["results"] if alias.strip() else []
        return found[0] if found else None

    def get_patiently(self, path: str, **query: Any) -> Any:
        """Waits for a server that is restarting."""
        began = time.monotonic()
        while True:
            try:
                return self.get(path, **query)
            except Unreachable:
                if time.monotonic() - began > PATIENCE:
                    raise
                time.sleep(0.5)

    def every(self, path: str) -> Iterator[dict[str, Any]]:
        """The items of a list, in pages that are smaller where texts are long."""
        from common.portions import fitting  # It loads msgspec, which `pull` has no use for.

        done, size, onward = 0, PAGE_SIZES[0], dict[str, Any]()
        while True:
            page = self.get_patiently(
                path, **onward | {"page": done // size + 1, "page_size": size}
            )
            yield from page["results"]
            if not page["next"]:
                return
            done += size
            # It may have a bookmark, without which the server counts its way to every page.
            onward = dict(parse_qsl(urlsplit(page["next"]).query))
            most = max(fitting(page["results"], PAGE_SIZES[-1]), PAGE_SIZES[0])
            # Pages are asked for by number, so one of the new size must start just here.
            size = max(n for n in PAGE_SIZES if n <= most and done % n == 0)

    def follow(self, path: str) -> Iterator[dict[str, Any]]:
        """A job's state, again and again until it has ended: promptly at first, then gently."""
        began = time.monotonic()
        while True:
            yield (job := self.get_patiently(path))
            if job["status"] not in ACTIVE:
                return
            time.sleep(min(0.02 + (time.monotonic() - began) / 20, 1))

    def _request(self, method: str, path: str, query: Mapping[str, Any] | None = None) -> Request:
        given = urlencode({key: value for key, value in (query or {}).items() if value is not None})
        headers = {"Authorization": f"Bearer {self._token}", "User-Agent": "goldbench"}
        return Request(f"{self.url}/api/v1{path}?{given}".rstrip("?"), None, headers, method=method)

    def _open(self, request: Request) -> HTTPResponse:
        with self._connected():
            try:
                return self._opener.open(request, timeout=TIMEOUT)
            except HTTPError as error:
                with error:
                    raise self._failure(error) from None

    def _body(self, response: HTTPResponse) -> Iterator[bytes]:
        with response, self._connected():
            yield from iter(lambda: response.read(PIECE), b"")
            if response.length:  # http.client takes a short body for a whole one
                raise ConnectionError("the reply was cut short")

    def _reply(self, request: Request) -> Any:
        response = self._open(request)
        body = b"".join(self._body(response))
        try:
            return None if response.status == 204 else json.loads(body)
        except ValueError:
            raise ClientError(f"{self.url} is not Goldbench. Check GOLDBENCH_URL.") from None

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            raise Unreachable(f"The connection to {self.url} failed: {cause}") from None

    def _failure(self, error: HTTPError) -> ClientError:
        answered = f"{self.url} answered {error.code} {error.reason}."
        if location := error.headers.get("Location"):
            return ClientError(f"{answered} It points to {location}. Check GOLDBENCH_URL.")
        if error.code == 401:
            return Refused(f"{self.url} does not accept GOLDBENCH_TOKEN. {TOKEN_CAUSES}", [])
        if error.code in (502, 503, 504):
            return Unreachable(answered)
        body = error.read(16 << 20)
        try:
            refusal = json.loads(body)["error"]
            return Refused(refusal["message"], refusal["details"])
        except (ValueError, KeyError, TypeError):
            is_plain = error.headers.get_content_type() == "text/plain"
            said = " ".join(body[:300].decode(errors="replace").split()) if is_plain else ""
            return Refused(f"{answered} {ADVICE.get(error.code, said)}".strip(), [])


def _pieces(file: IO[bytes], size: int) -> Iterator[bytes]:
    """The last piece is held back from a file that changed, so the server drops the upload."""
    while size:
        piece = file.read(min(size, PIECE))
        size -= len(piece)
        if not piece or (not size and file.read(1)):
            raise ClientError("The file changed while it was being sent.")
        yield piece
