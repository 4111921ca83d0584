from argparse import ArgumentParser
from typing import Any

from expertise.commands import PeritoCommand
from expertise.enriching.starting import ENRICHERS, start_enrichment
from expertise.errors import Refusal
from expertise.models.enrichment import Suggestion
from expertise.studies import COMMAND_LINE


class Command(PeritoCommand):
    help = "Finds missing DOIs, abstracts and keywords. It sends titles, authors' names and DOIs to the services."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--service", action="append", choices=ENRICHERS, help="ask only this one; may be repeated")
        parser.add_argument("--wait", action="store_true", help="sit out a spent daily budget or an outage")

    def handle(self, *, study: str, service: list[str] | None, wait: bool, **options: Any) -> None:
        found = self.open_study(study)
        running = found.jobs.running().filter(kind="enrichment").first()
        if running:
            self.say("Going on with the enrichment that was started earlier.")
        result = self.wait_for(
            running or start_enrichment(found, COMMAND_LINE, service or ENRICHERS, waits=wait)
        ).result
        self.stdout.write(result["summary"])
        if suggestions := Suggestion.objects.open_in(found).count():
            self.say(f"Possible DOIs for you to check in the console, under Enrich: {suggestions:,}.")
        if result["mismatches"]:
            self.say(f"Publications whose DOI names another work, listed under Enrich: {result['mismatches']:,}.")
        if result["gaps"]:
            raise Refusal(f"{'. '.join(result['gaps'])}. What was found is saved: run `enrich` again to go on.")
