import time
from itertools import count
from typing import Any

from django.db import connection

from expertise.commands import PeritoCommand
from expertise.jobs.planning import send_task
from expertise.jobs.presence import stay_present
from perito.runtime.children import die_with_parent

SECONDS = 5
# Each task, and once in how many turns it is sent.
TASKS = {"expertise.tasks.tick": 1, "judging.tasks.send_mail": 1, "perito.celery.prune_queue": 60}


class Command(PeritoCommand):
    """Celery's own scheduler keeps one connection, and is silent for good once Postgres has restarted under it."""

    help = "Runs the scheduler, which wakes workers for due mail and interrupted jobs."

    def handle(self, **options: Any) -> None:
        die_with_parent()
        self.open_database()
        connection.close()
        stay_present("scheduler")
        for turn in count():
            for task, every in TASKS.items():
                if turn % every == 0:
                    send_task(task, expires=SECONDS * every)
            time.sleep(SECONDS)
