"""Putting a backup in the place of an installation: all of it, or nothing."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from zipfile import ZipFile

import msgspec
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader

from common.sql import execute
from config.backup.archive import FORMAT, KEY, MANIFEST, Format, Manifest, member_of
from config.backup.databases import fresh_database, holds_data, sqlite_file
from config.backup.files import files_in, files_restored, other_files_delete
from config.backup.tables import fields_of, stored_models, table_load
from config.models import WorkerProcess
from config.private_files import replacing
from config.schema import migrate_to, unknown_steps
from config.startup import alone
from goldens.planner import describe_goldens

NEWER = "This backup is from a newer release of Goldbench. Upgrade, then restore it."


def backup_restore(path: Path, *, replace: bool) -> Manifest:
    with ZipFile(path) as archive:
        manifest = _manifest(archive)
        with alone():
            if (is_occupied := holds_data()) and not replace:
                raise CommandError(
                    "This installation is not empty. Add --replace to put the backup in the place "
                    "of all its data, or restore to another GOLDBENCH_DATA or database."
                )
            key = archive.read(KEY).decode().strip()
            # The database is the first to be committed, and its failure takes back the others.
            with _key_restored(key), files_restored(archive), fresh_database():
                migrate_to(set(manifest.migrations))
                describe_goldens(using="default")  # or the rows would be laid out the default way
                _load(archive, manifest)
                call_command("migrate", verbosity=0, skip_checks=True)
                WorkerProcess.objects.all().delete()
            if is_occupied:
                other_files_delete(archive)
    return manifest


def _manifest(archive: ZipFile) -> Manifest:
    if not {MANIFEST, KEY} <= set(archive.namelist()):
        raise CommandError("This zip file is not a backup made by `goldbench backup`.")
    text = archive.read(MANIFEST)
    if msgspec.json.decode(text, type=Format).format > FORMAT:
        raise CommandError(NEWER)
    manifest = msgspec.json.decode(text, type=Manifest)
    if unknown := unknown_steps(MigrationLoader(None), manifest.migrations):
        raise CommandError(f"{NEWER} This release does not know {unknown}.")
    tables = set(map(member_of, manifest.tables))
    if not tables <= set(archive.namelist()) or len(files_in(archive)) != manifest.files:
        raise CommandError("This backup is damaged: a table or a file has been taken out of it.")
    return manifest


@contextmanager
def _key_restored(key: str) -> Iterator[None]:
    if key == settings.SECRET_KEY:
        yield
        return
    if os.environ.get("GOLDBENCH_SECRET_KEY", "").strip():
        raise CommandError(
            "GOLDBENCH_SECRET_KEY is not the key that this backup's secrets are sealed with. Unset "
            f"it, or set it to the content of {KEY} in the backup, which is a zip file."
        )
    path = settings.DATA_DIR / KEY
    with replacing(path) as draft:
        draft.write_text(f"{key}\n")
        if settings.POSTGRES and sqlite_file().exists():  # which stays, and needs the old key
            shutil.copy(path, path.with_name("sqlite-secret.key"))
        settings.SECRET_KEY = key  # for a migration that opens secrets
        yield


def _load(archive: ZipFile, manifest: Manifest) -> None:
    models = stored_models()
    expected = {name: set(fields_of(model)) for name, model in models.items()}
    given = {name: set(table.columns) for name, table in manifest.tables.items()}
    if differing := sorted(n for n in expected | given if expected.get(n) != given.get(n)):
        raise CommandError(f"The backup does not fit its own migrations: {', '.join(differing)}.")
    # Tables come in any order, and SQLite would search the earlier ones for every later row.
    with connection.constraint_checks_disabled(), transaction.atomic():
        if settings.POSTGRES:
            execute("SET CONSTRAINTS ALL DEFERRED")  # migrations have made some immediate
        for name in models:  # of rows that migrations made
            execute(f"DELETE FROM {connection.ops.quote_name(name)}")
        for name, table in manifest.tables.items():
            with BufferedReader(archive.open(member_of(name)), 2**18) as file:  # type: ignore[type-var]
                table_load(models[name], table, file)
        if settings.POSTGRES:
            execute(f"ANALYZE {', '.join(map(connection.ops.quote_name, models))}")
            execute("SET CONSTRAINTS ALL IMMEDIATE")  # no table can be migrated with checks pending
