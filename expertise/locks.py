"""Named locks in Postgres. They reach every process and machine, and a killed holder lets go at once."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection


@contextmanager
def locked(name: str, *, wait: bool = True) -> Iterator[bool]:
    """Holds the lock across transactions, and tells whether it was got."""
    got = _call("pg_advisory_lock" if wait else "pg_try_advisory_lock", name) is not False
    try:
        yield got
    finally:
        if got:
            with suppress(Error):  # A lost connection has let go already.
                _call("pg_advisory_unlock", name)


def lock_until_commit(name: str) -> None:
    _call("pg_advisory_xact_lock", name)


def _call(function: str, name: str) -> object:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [name])
        return cursor.fetchone()[0]
