"""CSV and TSV, with whichever separator makes sense of the header."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from expertise.errors import Refusal
from expertise.readers import limits
from expertise.readers.document import Document
from expertise.readers.tables import HEADER_WITHIN, Row, header_score, read_rows
from expertise.records import Item

_JSON_KEY = re.compile(r'^[ \t]+"[\w-]+": ', re.M)
csv.field_size_limit(limits.LINE_BYTES)


def recognises(document: Document) -> bool:
    """A known heading, or rows of equal width whose headings the admin can explain."""
    head = document.head
    if head.count("\0") > 2 + len(head) / 20 or head.lstrip().startswith(("<", "%PDF")) or looks_like_json(document):
        return False
    known, width, _ = _best_separator(document)
    return known > 0 or width > 1


def looks_like_json(document: Document) -> bool:
    return bool(_JSON_KEY.search(document.head[:2000]))


def read(document: Document) -> Iterator[Item]:
    return read_rows(_rows(document), document.columns)


def _best_separator(document: Document) -> tuple[int, int, str]:
    candidates = []
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(document.head), delimiter=separator, skipinitialspace=True)
        rows = list(islice(filter(any, reader), HEADER_WITHIN))
        known = max((header_score(row, document.columns) for row in rows), default=0)
        widths = {len(row) for row in rows[len(rows) // 2 - 1 :]} if len(rows) > 1 else set()
        candidates.append((known, widths.pop() if len(widths) == 1 else 0, separator))
    known, width, separator = max(candidates, key=lambda candidate: candidate[:2])
    # A lone column of names may hold commas, which then separate nothing.
    heading = document.head.strip().partition("\n")[0]
    return known, width, "\t" if known == 1 and not set(heading) & set(",;|") and width < 2 else separator


def _rows(document: Document) -> Iterator[Row]:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from document.lines()
        ended = True

    separator = _best_separator(document)[2]
    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # An unclosed quote takes in the following rows, separators and all, up to the next quote or the end.
            if ended or (reader.line_num > line and _holds_rows(cells, separator)):
                raise Refusal(f"line {line} opens a quotation mark that is not closed; mend it and import again")
            yield f"line {line}", cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(f"line {line} cannot be read as a table ({error})") from None


def _holds_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell's later lines begin as this row does: with the same number of cells before the open quote."""
    for before, cell in enumerate(cells):
        first, *later = cell.split("\n")
        width = before + first.count(separator)
        if len(later) > 1 and width and all(line.count(separator) == width for line in later[:-1]):
            return separator == "\t" or not any(f"{separator} " in line for line in later[:-1])
    return False
