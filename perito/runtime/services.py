"""What a command can ask for. Each is joined if it is running, and otherwise started for as long as it is needed."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.db import OperationalError, connection

from expertise.errors import Refusal
from expertise.jobs.presence import worker_running
from perito.runtime.postgres import Postgres
from perito.runtime.schema import upgrade
from perito.runtime.workers import Workers

WORKER_PATIENCE = 180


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
    ours, seen = Workers(), time.monotonic()

    def ensure() -> None:
        nonlocal seen
        revive_postgres()
        if running := worker_running():
            seen = time.monotonic()
        elif time.monotonic() - seen > WORKER_PATIENCE:
            raise Refusal("No worker could be started; its message is above. Running this again carries on.")
        if ours.processes or not running:
            ours.revive()

    try:
        yield ensure
    finally:
        ours.stop()
