"""What a command can ask for. Each is joined if it is running, and otherwise started for as long as it is needed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.db import OperationalError, connection

from expertise.errors import Refusal
from expertise.jobs.presence import worker_running
from perito.runtime.children import Child
from perito.runtime.postgres import Postgres
from perito.runtime.schema import upgrade


@contextmanager
def postgres() -> Iterator[None]:
    with Postgres(settings.HOME).running() if settings.EMBEDDED_POSTGRES else nullcontext():
        try:
            connection.ensure_connection()
        except OperationalError as error:
            raise Refusal(f"Cannot reach the database that PERITO_DATABASE_URL names: {error}".strip()) from None
        try:
            yield
        finally:
            connection.close()


@contextmanager
def database() -> Iterator[None]:
    with postgres():
        upgrade()
        yield


def revive_postgres() -> None:
    if settings.EMBEDDED_POSTGRES and not (server := Postgres(settings.HOME)).alive():
        server.start()


@contextmanager
def workers() -> Iterator[Callable[[], None]]:
    """Gives a function to call now and then, which starts a worker whenever none is running."""
    ours: list[Child] = []

    def ensure() -> None:
        revive_postgres()
        if ours:
            ours[0].revive()
        elif not worker_running():
            ours.append(Child("worker"))

    try:
        yield ensure
    finally:
        for child in ours:
            child.stop()
