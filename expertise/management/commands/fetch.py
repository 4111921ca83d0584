from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from expertise.commands import PeritoCommand
from expertise.enriching.fetching import has_gaps
from expertise.enriching.starting import FEWEST_WORKS, PROFILES, start_fetch, start_roster
from expertise.errors import Refusal
from expertise.importing.steps import import_pending
from expertise.management.reporting import tell_report
from expertise.models.jobs import Job
from expertise.studies import COMMAND_LINE, find_or_create_study, find_study


class Command(PeritoCommand):
    help = "Imports researchers' works from ORCID and OpenAlex by their ids, or an institution's authors from OpenAlex."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--service", action="append", choices=PROFILES, help="ask only this one")
        parser.add_argument("--again", action="store_true", help="also for those whose works were fetched before")
        parser.add_argument("--ror", help="fetch this institution's authors instead, and create the study if need be")
        parser.add_argument(
            "--fewest-works", type=int, default=FEWEST_WORKS, metavar="N", help="with --ror (default: %(default)s)"
        )
        parser.add_argument("--dry-run", action="store_true", help="only leave a preview, to confirm in the console")
        parser.add_argument("--wait", action="store_true", help="sit out a spent daily budget or an outage")

    def handle(self, *, study: str, dry_run: bool, **options: Any) -> None:
        self.open_database()
        job = self.wait_for(self._start(study, options))
        pending = job.study.imports.get(id=job.params["pending"])
        is_partial = has_gaps(pending)
        tell_report(self, import_pending(pending, dry_run))
        if dry_run:
            self.say("This was a preview: nothing was imported. It waits in the console for a day, under Import.")
        if is_partial:
            raise Refusal("Not everything could be fetched, as said above.")

    @transaction.atomic
    def _start(self, slug: str, options: dict[str, Any]) -> Job:
        study = find_or_create_study(slug) if options["ror"] else find_study(slug)
        if running := study.jobs.running().filter(kind="fetch").first():
            self.say("Going on with the fetch that was started earlier.")
            return running
        if options["ror"]:
            fewest = max(1, options["fewest_works"])
            return start_roster(study, COMMAND_LINE, options["ror"], fewest, waits=options["wait"])
        services = options["service"] or PROFILES
        return start_fetch(study, COMMAND_LINE, services, again=options["again"], waits=options["wait"])
