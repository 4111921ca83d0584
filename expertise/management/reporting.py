"""How commands report an import, ask about a table's columns, and take the answers."""

from argparse import ArgumentParser, ArgumentTypeError

from expertise.commands import PeritoCommand
from expertise.importing.report import Report
from expertise.readers.columns import CHOICES
from expertise.records import Question


def tell_report(command: PeritoCommand, report: Report) -> None:
    for line in report.notes:
        command.say(f"Note: {line}.")
    for line in report.skipped:
        command.say(f"Skipped {line}.")
    for name, question in report.questions:
        command.say(f"Skipped {explain(name, question)}")
    for text in report.summary():
        command.stdout.write(text)


def add_column_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        type=_answer,
        metavar="HEADING=FIELD",
        help=f"what a table's column holds: {', '.join(CHOICES)}",
    )


def explain(file: str, question: Question) -> str:
    examples = "; ".join(f"“{label}” has “{values[0]}”" for label, values in question.columns.items() if values)
    option = f'--column "{next(iter(question.columns))}=FIELD"'
    return f"{file}, {question.place}: {question.cause} ({examples}). Say which with {option}; --help lists the fields."


def _answer(text: str) -> tuple[str, str]:
    heading, _, name = text.rpartition("=")
    if not heading or name not in CHOICES:
        raise ArgumentTypeError(f"write HEADING=FIELD, where FIELD is one of {', '.join(CHOICES)}")
    return heading, name
