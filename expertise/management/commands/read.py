import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import orjson

from expertise.commands import PeritoCommand
from expertise.errors import Refusal
from expertise.importing.report import Line
from expertise.management.reporting import add_column_option, explain
from expertise.readers.files import read_paths, works_in
from expertise.records import Note, Person, Question, Skipped

KEYS = ("title", "abstract", "keywords", "year", "venue", "doi", "type", "authors")
KEYS_IF_KNOWN = ("language", "title_en", "publisher", "url", "source_type")


class Command(PeritoCommand):
    help = "Prints a file's publications as JSON Lines, in file order. It needs no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a file, a folder or an archive")
        add_column_option(parser)

    def handle(self, *, file: Path, column: list[tuple[str, str]], **options: Any) -> None:
        publications, people, faults = 0, 0, []
        for source in read_paths([file], dict(column)):
            for item in source.items:
                people += isinstance(item, Person)
                for work in [item.untitled] if isinstance(item, Skipped) and item.untitled else works_in(item):
                    publications += 1
                    fields = {key: None if (value := getattr(work, key)) == "" else value for key in KEYS}
                    fields |= {key: value for key in KEYS_IF_KNOWN if (value := getattr(work, key))}
                    self.stdout.write(orjson.dumps(fields).decode())
                match item:
                    case Note():
                        self.say(f"Note: {Line(source.name, item.place, item.text)}.")
                    case Skipped(place=""):
                        faults.append(f"{source.name}: {item.cause}.")
                    case Skipped():
                        fate = "Import would skip" if item.untitled else "Skipped"
                        self.say(f"{fate} {Line(source.name, item.place, item.cause)}.")
                    case Question():
                        faults.append(explain(source.name, item))
        sys.stdout.flush()
        if faults or not (publications or people):
            raise Refusal("\n".join(faults) or f"{file} holds no publications.")
        if not publications:
            self.say(f"{file} names {people:,} researchers and no publications.")
