from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from expertise.commands import PeritoCommand
from perito.backup import write_backup


class Command(PeritoCommand):
    help = "Writes every study and account to one file, also while Perito is serving."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        self.open_database()
        write_backup(file)
        self.say(f"The backup is in {file}. It holds addresses and personal links, so keep it private.")
