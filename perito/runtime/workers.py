"""Celery workers, forked from a process that has already set Django up.

Each is a whole worker. The processes of Celery's own pool share a lock, and all wait for ever if its holder is killed.
"""

import multiprocessing
import os
import threading
import warnings
from multiprocessing.process import BaseProcess

from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import connection

from expertise.jobs.presence import stay_present
from perito.celery import QUEUE_IN_POSTGRES, app


class Workers:
    def __init__(self) -> None:
        self.processes: list[BaseProcess] = []

    def revive(self) -> None:
        """Starts as many as are missing."""
        self.processes = [process for process in self.processes if process.is_alive()]
        for _ in range(settings.WORKERS - len(self.processes)):
            connection.close()
            self.processes.append(multiprocessing.get_context("fork").Process(target=_work))
            self.processes[-1].start()

    def stop(self) -> None:
        """All work survives a kill, so there is nothing to wait for."""
        for process in self.processes:
            process.kill()
            process.join()


def _work() -> None:
    os.setsid()  # Ctrl-C is for the parent.
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if QUEUE_IN_POSTGRES:
        from kombu.transport.sqlalchemy import Channel, Transport  # Slow to import, and Redis has no need of it.

        Transport.polling_interval = 0.15  # It takes no option for this, and would look once a second.
        for engine, _ in Channel._engines.values():
            engine.dispose(close=False)  # These connections are the parent's.
    warnings.simplefilter("ignore", SecurityWarning)  # About root. Our messages are JSON, and never pickles.
    stay_present("worker")
    alone = dict.fromkeys(["without_gossip", "without_mingle", "without_heartbeat"], True)
    app.Worker(pool="solo", concurrency=1, quiet=True, **alone).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
