"""Web of Science, as plain text or tab-delimited. DE holds the authors' keywords; ID, the machine's, is left out."""

import re
from collections.abc import Iterable, Iterator, Sequence

from expertise.readers import identifiers
from expertise.readers.document import Document
from expertise.readers.fields import make_work
from expertise.readers.tagged import Tagged, read_tagged
from expertise.records import Item, Skipped, Work

_LINE = re.compile(r"([A-Z][A-Z0-9])(?:\s|$)")
_TAGS = "TI X1 AB DE PY EA PD SO DI DT AU AF OI LA PU"
_ORCID_AFTER_NAME = re.compile(r"([^;/]{0,200})/\s*(\d{4}-\d{4}-\d{4}-\d{3}[\dX])")


def read_plain(document: Document) -> Iterator[Item]:
    for record in read_tagged(document.text(), _LINE, "PT", _TAGS):
        yield _work(record) if isinstance(record, Tagged) else record


def read_tabbed(document: Document) -> Iterator[Item]:
    # Not the csv module: these cells are never quoted, so a title may open with a quotation mark.
    lines = enumerate(document.lines(), 1)
    return read_rows((f"line {n}", [_unquote(cell.strip()) for cell in line.split("\t")]) for n, line in lines)


def is_header(cells: Sequence[str]) -> bool:
    return {"TI", "AU"} <= {cell.strip().upper() for cell in cells if len(cell) < 9}


def read_rows(rows: Iterable[tuple[str, Sequence[str]]]) -> Iterator[Item]:
    """The tab-delimited export, also after a spreadsheet has saved it in another form."""
    tags: list[str] = []
    for place, cells in rows:
        if is_header(cells):
            tags = [cell.strip().upper() for cell in cells]
        elif tags and any(cells[len(tags) :]):
            yield Skipped(place, "it has more cells than the header")
        elif tags and any(cells):
            pairs = zip(tags, cells, strict=False)
            yield _work(Tagged(place, {tag: cell.split(";") if tag in ("AU", "AF") else [cell] for tag, cell in pairs}))


def pair_orcids(text: str) -> dict[str, str]:
    """From each iD to its name, in a list such as "Lima, Caio/0000-0002-1825-0097; ..."."""
    return {identifiers.orcid(orcid): name for name, orcid in _ORCID_AFTER_NAME.findall(text)}


def _unquote(cell: str) -> str:
    """Undo the quoting that a spreadsheet adds when the export is saved again."""
    inner = cell[1:-1]
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if is_quoted else cell


def _work(record: Tagged) -> Work:
    return make_work(
        record.place,
        title=record.text("TI"),
        title_en=record.text("X1"),
        abstract=record.text("AB"),
        keywords=record.text("DE").split(";"),
        year=record.text("PY", "EA"),
        venue=record.text("SO"),
        doi=record.first("DI"),
        type=record.text("DT", "PT"),
        authors=record.each("AF", "AU"),
        author_ids=pair_orcids(record.text("OI")),
        language=record.text("LA"),
        publisher=record.text("PU"),
    )
