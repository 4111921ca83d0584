from argparse import ArgumentParser
from typing import Any

from expertise.commands import PeritoCommand
from expertise.errors import Refusal
from expertise.jobs.presence import count_present


class Command(PeritoCommand):
    help = "Succeeds if a worker, or the scheduler, is running and can reach the database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("part", choices=["worker", "scheduler"])

    def handle(self, part: str, **options: Any) -> None:
        self.open_database()
        if not count_present(part):
            raise Refusal(f"No {part} is running.")
