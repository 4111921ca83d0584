from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from expertise.commands import PeritoCommand
from expertise.errors import Refusal
from judging.learning.letor_folder import compare_on_folder
from judging.learning.training import KIND, start_training
from judging.models.findings import Experiment
from judging.reporting.exhibits import Findings
from judging.reporting.tables import as_json, as_text


class Command(PeritoCommand):
    help = "Train and cross-validate the nine learners on a study's judgments, or test them on LETOR files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        data = parser.add_mutually_exclusive_group(required=True)
        data.add_argument("study", nargs="?")
        data.add_argument("--letor", type=Path, metavar="DIR", help="a folder with train.txt, vali.txt and test.txt")
        parser.add_argument("--scores", type=Path, metavar="OUT", help="write OUT/<learner>.txt, a score per test line")
        parser.add_argument("--json", action="store_true", help="print JSON in place of text")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["letor"]:
            findings = compare_on_folder(options["letor"], options["scores"], self.say)
        elif options["scores"]:
            raise Refusal("--scores goes with --letor. For a study, `export STUDY features` writes LETOR rows.")
        else:
            findings = self._cross_validate(options["study"])
        self.stdout.write(as_json(findings) if options["json"] else as_text(findings))

    def _cross_validate(self, slug: str) -> Findings:
        study = self.open_study(slug)
        if job := study.jobs.running().filter(kind=KIND).first():
            self.say("Resuming the training that was already under way.")
        self.wait_for(job or start_training(study))
        if not (experiment := Experiment.objects.filter(study=study).first()):
            raise Refusal("A respondent has just withdrawn, so the results were discarded. Run this again.")
        return Findings.load(experiment.content)
