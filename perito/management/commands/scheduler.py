from typing import Any

from django.db import connection

from expertise.commands import PeritoCommand
from expertise.jobs.presence import stay_present
from perito.celery import app
from perito.runtime.children import die_with_parent


class Command(PeritoCommand):
    help = "Runs the scheduler, which wakes workers for due mail and interrupted jobs."

    def handle(self, **options: Any) -> None:
        die_with_parent()
        self.open_database()
        connection.close()
        stay_present("scheduler")
        app.start(["--quiet", "beat"])
