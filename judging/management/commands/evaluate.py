from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from expertise.commands import PeritoCommand
from expertise.files import whole_file
from judging.reporting.documents import as_document
from judging.reporting.exhibits import Findings
from judging.reporting.keeping import refresh_report
from judging.reporting.tables import as_json, as_text


class Command(PeritoCommand):
    help = "Print the report's tables: the collection, effectiveness, completeness, robustness and how far to trust it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--json", action="store_true", help="print JSON in place of text")
        parser.add_argument("--html", type=Path, metavar="FILE", help="write one self-contained page, with the charts")

    def handle(self, *args: Any, **options: Any) -> None:
        study = self.open_study(options["study"])
        report = refresh_report(study)
        findings = Findings.load(report.content)
        if path := options["html"]:
            with whole_file(path) as file:
                file.write(as_document(study, findings, report.made_at).encode())
            self.say(f"Wrote {path}.")
        if options["json"]:
            self.stdout.write(as_json(findings))
        elif not path:
            self.stdout.write(as_text(findings))
