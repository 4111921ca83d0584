import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path
from typing import Any

from expertise.commands import PeritoCommand
from expertise.errors import Refusal
from expertise.files import whole_file
from expertise.studies import COMMAND_LINE
from judging.exports.exporting import export, export_files, summarise
from judging.exports.kinds import EXPORTS
from judging.exports.selection import Selection


class Command(PeritoCommand):
    help = "Writes part of a study to standard output, a file or a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.formatter_class = RawDescriptionHelpFormatter
        parser.epilog = "kinds:\n" + "\n".join(f"  {kind:12} {each.description}" for kind, each in EXPORTS.items())
        parser.add_argument("slug", metavar="STUDY")
        parser.add_argument("kind", metavar="KIND", choices=list(EXPORTS))
        parser.add_argument("-o", "--output", type=Path, metavar="PATH", help="a file, or a folder for a file each")
        parser.add_argument("--researcher", metavar="ID", default="", help="one person only")
        parser.add_argument("--recommender", metavar="NAME", default="", help="one recommender's runs or profiles")
        for split, kind in [("researcher", "qrels"), ("recommender", "runs")]:
            parser.add_argument(
                f"--per-{split}", dest="split", action="store_const", const=split, help=f"{kind} as a file each"
            )
        parser.add_argument("--finished-only", action="store_true", help="leave out unfinished pools")
        parser.add_argument("--without-flagged", action="store_true", help="leave out flagged respondents")

    def handle(self, slug: str, kind: str, output: Path | None, split: str | None, **options: Any) -> None:
        if split and EXPORTS[kind].split_by != split:
            raise Refusal(f"--per-{split} does not apply to {kind}.")
        if options["recommender"] and kind not in ("runs", "profiles"):
            raise Refusal("--recommender applies only to runs and profiles.")
        if output == Path("-"):
            output = None
        if not output and EXPORTS[kind].extension == "zip" and sys.stdout.isatty():
            raise Refusal(f"The {kind} is a zip. Name a file with -o.")
        filters = {name: options[name] for name in ("researcher", "recommender", "finished_only", "without_flagged")}
        selection = Selection(self.open_study(slug), **filters)
        if split:
            self.write_folder(kind, selection, output or Path(f"{slug}-{kind}"))
        elif output:
            if output.is_dir():
                output /= f"{slug}-{kind}.{EXPORTS[kind].extension}"
            with whole_file(output, private=kind == "links") as file:
                file.writelines(export(kind, selection, COMMAND_LINE))
        else:
            sys.stdout.buffer.writelines(export(kind, selection, COMMAND_LINE))
            sys.stdout.flush()
        self.say(summarise(kind, selection))

    def write_folder(self, kind: str, selection: Selection, folder: Path) -> None:
        """A file from an earlier export may be of someone who has since withdrawn, so it is pointed out."""
        folder.mkdir(parents=True, exist_ok=True)
        older, written = {path.name for path in folder.glob(f"*.{kind}")}, set()
        for name, chunks in export_files(kind, selection, COMMAND_LINE):
            with (folder / name).open("wb") as file:
                file.writelines(chunks)
            written.add(name)
        self.say(f"Files written to {folder}: {len(written):,}.")
        if stale := sorted(older - written):
            self.say(f"Older files there that are no part of this export: {len(stale):,}, such as {stale[0]}.")
