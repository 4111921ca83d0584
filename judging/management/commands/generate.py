from argparse import ArgumentParser
from typing import Any

from expertise.commands import PeritoCommand
from judging.generating.starting import is_outdated, start_generation
from judging.models.generations import Profile

MOST_LISTED = 20


class Command(PeritoCommand):
    help = "Rank every researcher's tags and draw the pools. Pools that were handed out stay as they are."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--follow-up", action="store_true", help="open a new round for respondents, of tags they have not judged"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        study = self.open_study(options["study"])
        if job := study.jobs.running().filter(kind="generation").first():
            self.say("Resuming the generation that was already under way.")
            generation = study.generations.get(id=self.wait_for(job).params["generation"])
        if not job or generation.follow_up != options["follow_up"] or is_outdated(generation):
            job = self.wait_for(start_generation(study, follow_up=options["follow_up"]))
        self.say(job.result["summary"])
        left_out = Profile.objects.filter(generation=job.params["generation"], researcher__pools=None)
        reasons = list(left_out.order_by("researcher__key").values_list("researcher__key", "reason"))
        for researcher, reason in reasons[:MOST_LISTED]:
            self.say(f"  {researcher}: {reason}")
        if len(reasons) > MOST_LISTED:
            self.say(f"  The study's list of researchers gives the reasons for {len(reasons) - MOST_LISTED:,} more.")
