"""Rows of cells, from any kind of file, as a roster, a publication table, a Scopus export or exported judgments."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from expertise.errors import Refusal
from expertise.readers import identifiers, wos
from expertise.readers.columns import (
    IDENTITY_FIELDS,
    PERSON_FIELDS,
    WORK_FIELDS,
    assign_columns,
    count_known,
    is_more_keywords,
    kind_of_value,
    label_columns,
)
from expertise.readers.fields import make_person, make_work, split_authors
from expertise.readers.text import fold, squeeze
from expertise.records import Item, JudgmentRow, Note, Question, Skipped, Work

Row = tuple[str, Sequence[str]]  # its place and its cells

HEADER_WITHIN = 30
_SAMPLE_ROWS = 200
_FOOTER = re.compile(
    r"(?:grand |sub)?tota(?:l|is|les)(?: geral| general| de \w+| \w+(?=:))?[:\d., ]*"
    r"|(?:fonte|fuente|source|nota|note|obs)s?\.?:.*|[-=_`*]{3,}",
    re.I,
)
_GUARDED = re.compile(r"'+[=+\-@\t\r]")
_FIGURE = re.compile(r"[\d.,% ]+")
_JUDGMENT_COLUMNS = {"researcher", "tag_id", "tag", "grade"}


def header_score(cells: Sequence[str], answers: Mapping[str, str]) -> int:
    if _judgment_columns(cells) or wos.is_header(cells):
        return len(cells) + 10
    return count_known(cells, answers) or bool(_inner_separator(cells))


def read_rows(rows: Iterable[Row], answers: Mapping[str, str]) -> Iterator[Item]:
    rows = (row for row in rows if any(cell.strip() for cell in row[1]))
    first = list(islice(rows, HEADER_WITHIN + _SAMPLE_ROWS))
    if not first:
        return
    if separator := _inner_separator(first[0][1]):
        unfolded = ((place, _unfold(cells, separator)) for place, cells in chain(first, rows))
        first, rows = list(islice(unfolded, len(first))), unfolded
    # The row with most known headings; with none known, the fullest one.
    scores = [(header_score(cells, answers), sum(map(bool, cells))) for _, cells in first[:HEADER_WITHIN]]
    at = scores.index(max(scores))
    if any(map(kind_of_value, first[at][1])):
        # That row is somebody already, so the table has no header.
        first.insert(0, (first[0][0], [""] * max(len(cells) for _, cells in first)))
        at = 0
    place, headings = first[at]
    body = (row for row in chain(first[at + 1 :], rows) if row[1] != headings)
    if wos.is_header(headings):
        yield from wos.read_rows(chain([first[at]], body))
    elif names := _judgment_columns(headings):
        if missing := _JUDGMENT_COLUMNS.difference(names):
            raise Refusal(f"it looks like exported judgments, but has no column “{missing.pop()}”")
        for place, cells in body:
            yield JudgmentRow(place, {name: _unguard(cell) for name, cell in zip(names, cells, strict=False) if name})
    elif isinstance(columns := assign_columns(place, headings, [row[1] for row in first[at + 1 :]], answers), Question):
        yield columns
    elif columns.keys() & {"title", *IDENTITY_FIELDS}:
        yield from _records(first[at], body, columns)
    else:
        yield Skipped("", f"no column at {place} holds a researcher’s name or a publication’s title")


def _records(header: Row, body: Iterable[Row], columns: Mapping[str, int]) -> Iterator[Item]:
    place, headings = header
    is_export = any(fold(heading) in ("eid", "authors with affiliations", "source title") for heading in headings)
    numbered = [i for i, heading in enumerate(headings) if is_more_keywords(heading) and i not in columns.values()]
    used = {*columns.values(), *numbered}
    unused = [label for i, label in enumerate(label_columns(headings)) if i not in used and headings[i]]
    if unused and not is_export:
        yield Note(place, f"columns that were not used: {', '.join(unused[:30])}")
    funding = next((i for i, heading in enumerate(headings) if heading.startswith("Funding Text")), None)
    for place, cells in body:
        if _is_footer(cells):
            yield Note(place, "it is a total or a footnote, so it was not read")
            continue
        if any(cell.strip() for cell in cells[len(headings) :]):
            if funding is None:
                yield Skipped(place, "it has more cells than the header; put quotes round cells with a separator")
                continue
            # Scopus gives some rows more funding texts than it has headings for.
            cells = [*cells[:funding], *cells[funding + len(cells) - len(headings) :]]
        values = {name: cells[index] for name, index in columns.items() if index < len(cells)}
        if numbered:
            values["keywords"] = ";".join([values.get("keywords", ""), *(cells[i] for i in numbered if i < len(cells))])
        yield _item(place, values, columns, is_export)


def _inner_separator(cells: Sequence[str]) -> str:
    """A spreadsheet that expects another separator puts each line of a CSV file into one cell, and saves it so."""
    if not cells or any(cells[1:]) or len(cells[0]) > 2_000:
        return ""
    return next((mark for mark in ",;" if count_known(cells[0].split(mark), {}) > 1), "")


def _unfold(cells: Sequence[str], separator: str) -> list[str]:
    """The spreadsheet may have split the line at its own separator."""
    line = (";" if separator == "," else ",").join(cells).rstrip(",;")
    return next(csv.reader([squeeze(line)], delimiter=separator), [])


def _is_footer(cells: Sequence[str]) -> bool:
    filled = (cell.strip() for cell in cells if cell.strip())
    return bool(_FOOTER.fullmatch(next(filled))) and all(_FIGURE.fullmatch(cell) for cell in filled)


def _item(place: str, values: dict[str, str], columns: Mapping[str, int], is_export: bool) -> Item:
    if not any(name in columns for name in IDENTITY_FIELDS):
        return _work(place, {"publication_language": values.get("language", ""), **values}, is_export)
    if not values.get("name", "").strip():
        values["name"] = " ".join(values.get(f"{part}_name", "") for part in ("first", "middle", "last", "second_last"))
    person = make_person(place, **{name: _unguard(values[name]) for name in PERSON_FIELDS if name in values})
    if "title" in columns:
        has_work = any(values.get(name, "").strip() for name in ("title", "abstract", "keywords", "doi", "venue"))
        person.works = [_work(place, values, is_export)] if has_work else []
    return person


def _work(place: str, values: dict[str, str], is_export: bool) -> Work:
    raw: dict[str, object] = {name: values[name] for name in WORK_FIELDS if name in values}
    if is_export:
        raw["keywords"] = values.get("keywords", "").split(";")
    # Scopus writes full names as "Lima, Caio (57193852372)".
    authors = [name.rstrip(") 0123456789").removesuffix("(") for name in split_authors(values.get("authors", ""))]
    ids = [
        identifiers.scopus_id(part.strip()) for part in values.get("author_scopus_ids", "").split(";") if part.strip()
    ]
    author_ids = dict(zip(ids, authors, strict=True)) if len(ids) == len(authors) else dict.fromkeys(ids, "")
    author_ids |= wos.pair_orcids(values.get("author_orcids", ""))
    if is_export:
        raw["authors"] = authors
    return make_work(place, **raw, author_ids=author_ids, language=values.get("publication_language"))


def _judgment_columns(headings: Sequence[str]) -> list[str]:
    names = [fold(heading[:100]).replace(" ", "_") for heading in headings]
    return names if len(_JUDGMENT_COLUMNS.intersection(names)) >= 3 else []


def _unguard(cell: str) -> str:
    """Our exports put an apostrophe before whatever a spreadsheet would run as a formula."""
    return squeeze(cell[1:] if _GUARDED.match(cell) else cell)
