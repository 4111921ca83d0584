from argparse import ArgumentParser
from typing import Any

from expertise.commands import PeritoCommand
from recommenders.embeddings import fetch_model
from recommenders.pipelines import LANGUAGE_NAMES, describe_tagger, fetch_pipeline


class Command(PeritoCommand):
    help = "Tries once to fetch spaCy's trained pipelines and the embedding model, and says which tagger is in use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--language", action="append", choices=list(LANGUAGE_NAMES), help="may be repeated; default: en"
        )

    def handle(self, language: list[str] | None, **options: Any) -> None:
        for code in language or ["en"]:
            if not fetch_pipeline(code):
                self.say(f"spaCy's {LANGUAGE_NAMES[code]} pipeline could not be fetched. `perito setup` tries again.")
        self.say(describe_tagger())
        if not fetch_model():
            self.say("The embedding model could not be fetched, so relevance feedback works on words alone.")
