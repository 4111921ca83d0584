from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from expertise.commands import PeritoCommand
from expertise.models.studies import Study
from perito.backup import check_backup, keep_a_copy, restore_backup


class Command(PeritoCommand):
    help = "Replaces everything with the content of a backup. No mail is sent until an admin allows it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("-y", "--yes", action="store_true", help="replace existing studies without asking")

    def handle(self, file: Path, yes: bool, **options: Any) -> None:
        check_backup(file)
        self.open_database()
        if slugs := list(Study.objects.order_by("slug").values_list("slug", flat=True)):
            if not yes:
                self.confirm(f"This replaces the studies that are here now ({', '.join(slugs)}). Go ahead?")
            self.say(f"The data as it was is in {keep_a_copy('restore')}.")
        restore_backup(file)
        self.say(f"Studies restored: {Study.objects.count()}. Their mail is held until an admin allows it.")
