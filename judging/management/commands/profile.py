from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import orjson

from expertise.commands import PeritoCommand
from expertise.errors import Refusal
from judging.generating.alone import profile_file
from recommenders.periods import Span

MOST_TAGS = 500


class Command(PeritoCommand):
    help = "Prints the top tags for one person's bibliography, best first. It needs no study and no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="in any format that `import` reads")
        parser.add_argument("--top", type=int, default=10, metavar="N", help="how many tags (default: 10)")
        parser.add_argument("--from", type=int, dest="first", metavar="YEAR", help="leave out earlier publications")
        parser.add_argument("--to", type=int, dest="last", metavar="YEAR", help="leave out later publications")
        parser.add_argument("--researcher", default="", help="an id or a name, if the file holds several people")
        parser.add_argument("--json", action="store_true", help="a line for each tag, with its score and publications")

    def handle(self, *, file: Path, top: int, first: int | None, last: int | None, **options: Any) -> None:
        if not 1 <= top <= MOST_TAGS:
            raise Refusal(f"--top must be between 1 and {MOST_TAGS}.")
        for tag in profile_file(file, top, Span(first, last), options["researcher"], warn=self.say):
            self.stdout.write(orjson.dumps(tag._asdict()).decode() if options["json"] else tag.tag)
