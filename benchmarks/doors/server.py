"""A real `serve` from this checkout, and the ways into it that the adapter does not have."""

import contextlib
import secrets
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchmarks.adapters.goldbench import Goldbench

SIGN_IN = """
from django.test import Client
from datasets.workspaces.models import User
for name in ("member", "operator"):
    client = Client()
    client.force_login(User.objects.get(username=name))
    print(client.cookies.output(attrs=[], header="").strip())
"""


class Server(Goldbench):
    def __init__(self, database: str) -> None:
        super().__init__()
        self.python, self.database = Path(sys.executable), database
        self.token = self.cookie = self.admin_cookie = ""  # from `create_account`

    def environment(self) -> dict[str, str]:
        client = {"GOLDBENCH_URL": self.url, "GOLDBENCH_TOKEN": self.token}
        return {**super().environment(), **client, "GOLDBENCH_DATABASE_URL": self.database}

    def create_account(self) -> None:
        super().create_account()
        self.token = self.headers["Authorization"].removeprefix("Bearer ")
        self.manage("adduser", "reviewer", "--workspace", "bench", "--role", "reviewer")
        self.manage("adduser", "operator", "--superuser")
        self.cookie, self.admin_cookie = self.manage("shell", "-v0", "-c", SIGN_IN).splitlines()

    def send(self, headers: dict[str, str], method: str, path: str, value: Any = None) -> bytes:
        """A request with other credentials than the member's token."""
        own, self.headers = self.headers, headers
        try:
            return self.request(method, path, value)
        finally:
            self.headers = own

    def load(self, dataset: str, data: bytes, *form: tuple[str, str]) -> int:
        """Import a file. Gives the number of goldens after it."""
        self.finish("imports", self.post(dataset, "imports", form=form, csv=data))
        return self.count(dataset)

    def admin(self, path: str) -> str:
        return self.send({"Cookie": self.admin_cookie}, "GET", path).decode()

    def sdk(self, method: str, path: str, value: Any = None) -> bytes:
        return self.send({"Confident-Api-Key": self.token}, method, f"/v1/{path}", value)


@contextlib.contextmanager
def serving(home: Path, postgres: str, *, keep: bool) -> Iterator[Server]:
    """`postgres` is a URL by which to make a database, and drop it again; "" means SQLite."""
    home.mkdir(parents=True, exist_ok=True)
    name_file = home / "database"
    if postgres and not name_file.exists():
        name_file.write_text(f"goldbench_doors_{secrets.token_hex(4)}")
        _administer(postgres, f"CREATE DATABASE {name_file.read_text()}")
    url = postgres and urlsplit(postgres)._replace(path=name_file.read_text()).geturl()
    server = Server(url)
    try:
        server.start(home)
        server.create_account()
        yield server
    finally:
        server.stop()
        if not keep:
            if postgres:
                _administer(postgres, f"DROP DATABASE {name_file.read_text()} WITH (FORCE)")
            shutil.rmtree(home)


def _administer(url: str, statement: str) -> None:
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement)
