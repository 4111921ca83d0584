import time
from typing import Any

from expertise.commands import PeritoCommand
from perito.runtime.children import die_with_parent
from perito.runtime.workers import Workers


class Command(PeritoCommand):
    help = "Runs PERITO_WORKERS Celery workers, and starts again any that dies."

    def handle(self, **options: Any) -> None:
        die_with_parent()
        self.open_database()
        workers = Workers()
        self.started.callback(workers.stop)
        while True:
            workers.revive()
            time.sleep(1)
