from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import transaction

from expertise.commands import PeritoCommand
from expertise.errors import Refusal
from expertise.importing.batch import import_sources
from expertise.management.reporting import add_column_option, tell_report
from expertise.readers.files import read_paths
from expertise.studies import find_or_create_study


class Command(PeritoCommand):
    help = "Adds researchers, publications or judgments to a study, which it creates if need be."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", help="the study's short name, such as ufmg-2027")
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="files, folders and archives")
        parser.add_argument("--dry-run", action="store_true", help="report what would happen, and change nothing")
        parser.add_argument(
            "--researcher",
            default="",
            metavar="WHO",
            help="give the bibliographies to this id, address or name; “Name <address>” adds a new researcher",
        )
        parser.add_argument("--add", action="store_true", help="never take a file for a correction of an earlier one")
        add_column_option(parser)

    def handle(
        self, *, study: str, files: list[Path], dry_run: bool, researcher: str, add: bool, **options: Any
    ) -> None:
        if missing := [file for file in files if not file.exists()]:
            raise Refusal(f"There is no file or folder “{missing[0]}”, so nothing was imported.")
        self.open_database()
        with transaction.atomic():
            found = find_or_create_study(study)
            sources = read_paths(files, dict(options["column"]))
            report = import_sources(found, sources, owner=researcher, only_add=add, dry_run=dry_run)
            tell_report(self, report)
            if report.is_empty:
                raise Refusal("Nothing was imported.")
            transaction.set_rollback(dry_run)
        if report.publications["doubtful"]:
            self.say("Settle the doubtful authors in the console, under Import.")
        if dry_run:
            self.say("This was a preview: nothing was changed.")
        if report.questions:
            raise Refusal("A table was left out, as said above.")
