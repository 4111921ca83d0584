import warnings
from typing import Any

from celery import signals
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import connection
from kombu.transport.sqlalchemy import Transport as PostgresQueue

from expertise.commands import PeritoCommand
from expertise.jobs.presence import stay_present
from perito.celery import app
from perito.runtime.children import die_with_parent


class Command(PeritoCommand):
    help = "Runs a Celery worker with PERITO_WORKERS processes."

    def handle(self, **options: Any) -> None:
        die_with_parent()
        self.open_database()
        connection.close()
        # The thread starts once the pool has forked, so that no child inherits its connection.
        signals.worker_ready.connect(lambda **_: stay_present("worker"), weak=False)
        PostgresQueue.polling_interval = 0.1  # It takes no option for this, and would look once a second.
        warnings.simplefilter(
            "ignore", SecurityWarning
        )  # Celery's, about root. Its messages here are JSON, not pickles.
        quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.start(["--quiet", "worker", f"--concurrency={settings.WORKERS}", *quiet])
