from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from expertise.commands import PeritoCommand
from expertise.errors import Refusal
from expertise.models.jobs import Job
from expertise.models.studies import Study
from expertise.studies import COMMAND_LINE, find_study
from judging.learning import adding
from judging.learning.patterns import apply_patterns, clear_patterns, mined_patterns
from judging.learning.uploads import read_upload
from judging.reporting.keeping import refresh_report
from recommenders.learners import LEARNERS

GOES_WITH = {
    "name": ("upload", "learned"),
    "pool": ("upload", "learned"),
    "saw_grades": ("upload",),
    "from": ("learned", "apply_patterns"),
}


class Command(PeritoCommand):
    help = "Add your own rankings or a trained model to a study's recommenders, or apply mined patterns."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        change = parser.add_mutually_exclusive_group()
        change.add_argument("--upload", type=Path, metavar="FILE", help="add rankings in the format of `profiles`")
        change.add_argument("--learned", choices=LEARNERS, metavar="LEARNER", help="add a model that `learn` trained")
        change.add_argument("--start-pooling", metavar="NAME", help="let one give tags to new pools")
        change.add_argument("--stop-pooling", metavar="NAME", help="have one only scored")
        change.add_argument("--remove", metavar="NAME")
        change.add_argument("--apply-patterns", action="store_true", help="drop tags with the mined malformed patterns")
        change.add_argument("--clear-patterns", action="store_true", help="undo --apply-patterns")
        parser.add_argument("--from", metavar="STUDY", help="take the model or the patterns from another study")
        parser.add_argument("--name", default="", help="what to call the new recommender")
        parser.add_argument("--pool", action="store_true", help="the new recommender gives tags to new pools")
        parser.add_argument("--saw-grades", action="store_true", help="the upload was tuned on this study's grades")

    def handle(self, *args: Any, **options: Any) -> None:
        for option, changes in GOES_WITH.items():
            if options[option] and not any(options[change] for change in changes):
                wanted = " or ".join(f"--{change}" for change in changes)
                raise Refusal(f"--{option} goes with {wanted}.".replace("_", "-"))
        study = self.open_study(options["study"])
        if job := study.jobs.running().filter(kind=adding.KIND).first():
            self.say(self.wait_for(job).result["summary"])
        if outcome := self._change(study, options):
            self.say(outcome if isinstance(outcome, str) else self.wait_for(outcome).result["summary"])
        added = study.added_recommenders.order_by("name").values_list("name", "pooled", "origin")
        for name, pooled, origin in added:
            self.stdout.write(f"{name}\t{'pooled' if pooled else 'only scored'}\t{origin}")
        if not added and not outcome:
            self.say("This study has only the built-in recommenders.")

    def _change(self, study: Study, options: dict[str, Any]) -> Job | str | None:
        source = find_study(options["from"]) if options["from"] else study
        name, pooled = options["name"], options["pool"]
        if path := options["upload"]:
            with path.open("rb") as stream:
                upload = read_upload(str(path), stream, path.stat().st_size, name)
            return adding.add_uploaded(study, upload, COMMAND_LINE, pooled=pooled, saw_grades=options["saw_grades"])
        if options["learned"]:
            return adding.add_learned(study, source, options["learned"], COMMAND_LINE, pooled=pooled, name=name)
        if chosen := options["start_pooling"] or options["stop_pooling"]:
            return adding.set_pooled(study, chosen, COMMAND_LINE, pooled=bool(options["start_pooling"]))
        if options["remove"]:
            return adding.remove_added(study, options["remove"], COMMAND_LINE)
        if options["apply_patterns"]:
            report = refresh_report(source)
            return apply_patterns(study, report, mined_patterns(report), COMMAND_LINE)
        return clear_patterns(study, COMMAND_LINE) if options["clear_patterns"] else None
