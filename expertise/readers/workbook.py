"""XLSX, XLS and ODS workbooks. Every visible sheet is a table."""

import io
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from expertise.errors import Refusal
from expertise.readers.archives import DAMAGE
from expertise.readers.document import Document
from expertise.readers.fields import as_text
from expertise.readers.sheet_sizes import check_size
from expertise.readers.tables import HEADER_WITHIN, Row, header_score, read_rows
from expertise.readers.text import squeeze
from expertise.records import Item, Note


def recognises(document: Document) -> bool:
    return document.start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read(document: Document) -> Iterator[Item]:
    data = document.data()
    try:
        if data.startswith(b"PK"):
            check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets, is_ods = {}, b"opendocument.spreadsheet" in data[:200]
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                sheets[sheet.name] = _rows(book, sheet.name, knows_merged_cells=not is_ods)
            else:
                yield Note(_place(sheet.name), "hidden, so it was not read")
    except PasswordError:
        raise Refusal("the workbook is protected by a password; save a copy without one") from None
    except (CalamineError, *DAMAGE) as error:
        raise Refusal(f"it cannot be read as a workbook ({error}); save it again as XLSX or CSV") from None
    tables = [
        name
        for name, rows in sheets.items()
        if any(header_score(cells, document.columns) for _, cells in rows[:HEADER_WITHIN])
    ]
    for name, rows in sheets.items():
        if name in tables or not tables:
            yield from read_rows(rows, document.columns)
        elif rows:
            yield Note(_place(name), "it has no heading that Perito knows, so it was not read")


def _rows(book: CalamineWorkbook, name: str, *, knows_merged_cells: bool) -> list[Row]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=knows_merged_cells)
    grid = [[as_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    # A name merged down beside several publications belongs to each of them.
    for (top, left), (bottom, _) in (knows_merged_cells and sheet.merged_cell_ranges) or []:
        for row in grid[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = grid[top][left]
    return [(f"{_place(name)}, row {number}", cells) for number, cells in enumerate(grid, 1) if any(cells)]


def _place(sheet: str) -> str:
    return f"sheet “{squeeze(sheet)}”"
