import json
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from expertise.commands import PeritoCommand
from recommenders.feedback import DEFAULT, METHODS
from search.reranking import read_cases, rerank_cases


class Command(PeritoCommand):
    help = (
        "Reorders search results by relevance feedback, with no database. Each line of FILE is "
        '{"query", "results": [{"id", "title", "snippet"}], "relevant": [id], "irrelevant": [id]}, '
        'and gives a line {"ranking": [id]}.'
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="JSON Lines, plain or gzipped; - for standard input")
        parser.add_argument("--method", choices=METHODS, default=DEFAULT, help=f"by default, {DEFAULT}")

    def handle(self, *_: Any, file: str, method: str, **__: Any) -> None:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            cases = read_cases("standard input" if file == "-" else file, stream)
            for ranking in rerank_cases(cases, method, self.say):
                self.stdout.write(json.dumps({"ranking": ranking}))
