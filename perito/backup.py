"""A backup is a zip of every table in COPY's text form, so it moves between any versions of Postgres."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from expertise.errors import Refusal
from expertise.files import whole_file
from expertise.locks import locked
from judging.mail.campaigns import hold_all_mail

FORMAT = 1
MANIFEST = "manifest.json"
# The database may be shared, so only tables with these prefixes are ours.
PREFIXES = ("expertise_", "judging_", "search_", "auth_", "axes_", "django_")
# Sign-ins and uploads that wait do not travel, a restore makes its own record of migrations, and the rest is derived.
LEFT_OUT = (
    *("django_migrations", "django_session", "expertise_piece", "expertise_answer", "expertise_coverage"),
    *("search_index", "search_expert", "search_experttag", "search_heading", "search_fulltext", "search_wordprofile"),
)

quote = connection.ops.quote_name


def refuse_newer(migrations: set[tuple[str, str]], what: str) -> None:
    loader = MigrationLoader(None)
    if any(app in loader.migrated_apps and (app, name) not in loader.disk_migrations for app, name in migrations):
        raise Refusal(f"{what} was written by a newer Perito than this one ({settings.VERSION}). Upgrade Perito first.")


def write_backup(path: Path) -> None:
    """One consistent snapshot, taken while others write."""
    with (
        whole_file(path, private=True) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        _dump(archive)


@transaction.atomic
def _dump(archive: zipfile.ZipFile) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        tables = {name: columns for name, columns in _tables().items() if name not in LEFT_OUT}
        manifest = {
            "format": FORMAT,
            "version": settings.VERSION,
            "taken_at": timezone.now().isoformat(),
            "migrations": sorted(MigrationRecorder(connection).applied_migrations()),
            "tables": tables,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        for name, columns in tables.items():
            with archive.open(name, "w", force_zip64=True) as member:
                cursor.copy_expert(f"COPY {_target(name, columns)} TO STDOUT", member)


def keep_a_copy(before: str) -> Path:
    path = settings.HOME / "backups" / f"before-{before}-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
    path.parent.mkdir(parents=True, exist_ok=True)
    write_backup(path)
    return path


def check_backup(path: Path) -> None:
    """Needs no database, so a wrong file is refused before anything is asked or started."""
    with _opened(path) as (archive, _):
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"{damaged} is damaged")


def restore_backup(path: Path) -> None:
    """Replaces all data in one transaction, so a damaged file changes nothing."""
    with _opened(path) as (archive, manifest), locked("schema"), locked("mail"), transaction.atomic():
        _load(archive, manifest)
        call_command("migrate", verbosity=0, skip_checks=True)
        hold_all_mail()


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] != FORMAT:
                raise Refusal(f"{path} was written by a newer Perito. Upgrade Perito first.")
            refuse_newer({(app, name) for app, name in manifest["migrations"]}, str(path))
            yield archive, manifest
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        TypeError,
        ValueError,
        DataError,
        IntegrityError,
    ) as error:
        raise Refusal(f"{path} is not a whole Perito backup ({error}). Nothing was changed.") from None


def _load(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> None:
    with connection.cursor() as cursor, connection.wrap_database_errors:
        for name in _tables():
            cursor.execute(f"DROP TABLE {quote(name)} CASCADE")
        newest = dict(manifest["migrations"])
        MigrationExecutor(connection).migrate(list(newest.items()))
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        tables = _tables()
        for name, columns in manifest["tables"].items():
            if name not in tables or not set(columns) <= set(tables[name]):
                raise KeyError(name)
            with archive.open(name) as member:
                cursor.copy_expert(f"COPY {_target(name, columns)} FROM STDIN", member, size=1 << 20)
            for sequence in connection.introspection.get_sequences(cursor, name):
                highest = f"SELECT max({quote(sequence['column'])}) FROM {quote(name)}"
                cursor.execute(f"SELECT setval(%s, ({highest}))", [sequence["name"]])
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        cursor.execute(f"ANALYZE {', '.join(map(quote, tables))}")


def _tables() -> dict[str, list[str]]:
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT table_name, array_agg(column_name::text ORDER BY ordinal_position)
               FROM information_schema.columns WHERE table_schema = current_schema() AND is_generated = 'NEVER'
               GROUP BY 1 ORDER BY 1"""
        )
        return {name: columns for name, columns in cursor if name.startswith(PREFIXES)}


def _target(table: str, columns: list[str]) -> str:
    return f"{quote(table)} ({', '.join(map(quote, columns))})"
