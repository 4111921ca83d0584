"""The parser fills the whole rectangle of a sheet, so one stray cell far away would take all memory."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache

from expertise.errors import Refusal
from expertise.readers import limits

_XLSX_TAG = re.compile(rb"""<(?:\w+:)?(row|c)\b(?:[^<>]*?\sr=["']([A-Za-z]{0,9})(\d{1,20})["'])?[^<>]*>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEATS = re.compile(rb"""-repeated=["'](\d{1,20})""")
# ODS writes a run of equal rows or cells once. No table of people or papers has a long one that is not empty.
_LONGEST_RUN = 1_000


def check_size(workbook: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        if sum(member.file_size for member in archive.infolist()) > 2 * limits.WHOLE_BYTES:
            raise Refusal(f"it unpacks to more than {limits.megabytes(2 * limits.WHOLE_BYTES)}; save it as CSV")
        for name in archive.namelist():
            if name.endswith("workbook.bin"):
                raise Refusal("it is a binary Excel workbook; save it as XLSX or CSV")
            if name.endswith(".xml"):
                width = height = 0
                for row, column in (_ods_cells if name == "content.xml" else _xlsx_cells)(archive.read(name)):
                    width, height = max(width, column), max(height, row)
                if width * height > limits.SHEET_CELLS:
                    raise Refusal(
                        f"a sheet spans {height:,} rows and {width:,} columns, more than {limits.SHEET_CELLS:,} cells; "
                        "delete stray cells, or save it as CSV"
                    )


def _xlsx_cells(sheet: bytes) -> Iterator[tuple[int, int]]:
    row = column = 0
    for tag in _XLSX_TAG.finditer(sheet):
        if tag[1] == b"row":
            row, column = int(tag[3] or row + 1), 0
        else:
            column = _column_number(tag[2]) if tag[2] else column + 1
            if not tag[0].endswith(b"/>"):
                yield int(tag[3] or row), column


@lru_cache(maxsize=1024)
def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _ods_cells(content: bytes) -> Iterator[tuple[int, int]]:
    row = column = rows = 0
    for name, attributes in (tag.groups() for tag in _ODS_TAG.finditer(content)):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
        if name == b"table":
            row = 0
        elif name == b"table-row":
            row, column, rows = row + repeats, 0, repeats
        else:
            column += repeats
            if b"value" in attributes:
                if rows * repeats > _LONGEST_RUN:
                    raise Refusal(f"one cell is repeated more than {_LONGEST_RUN:,} times; save it as CSV")
                yield row, column
