"""Tables for spreadsheets, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from django.db.models import Func, TextField

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class IsoTime(Func):
    """Postgres writes a time several times faster than Python parses and writes it."""

    template = """to_char(%(expressions)s AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')"""
    output_field = TextField()


def guard(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running the cell as a formula. `import` takes it off again."""
    if isinstance(cell, str):
        return "'" + cell if _FORMULA.match(cell) else cell
    return ("yes" if cell else "no") if isinstance(cell, bool) else cell


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    lines = (map(guard, row) for row in chain([header], rows))
    while batch := list(islice(lines, 2000)):
        text = io.StringIO()
        csv.writer(text).writerows(batch)
        yield text.getvalue()
