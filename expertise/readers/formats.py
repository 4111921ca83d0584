"""The formats that Perito reads, each recognised by its content. The first that fits is used."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from expertise.errors import Refusal
from expertise.readers import (
    bibtex,
    csl,
    delimited,
    europepmc,
    jsonl,
    lattes,
    openalex,
    orcid,
    pubmed,
    ris,
    workbook,
    wos,
)
from expertise.readers.document import Document
from expertise.records import Item, Person, Skipped, Work

Reader = Callable[[Document], Iterable[Item]]


@dataclass(frozen=True)
class Format:
    name: str
    recognises: Callable[[Document], bool]
    read: Reader


def _has(pattern: str, opening: str = "") -> Callable[[Document], bool]:
    """The start of the file matches the pattern, and its first character is one of `opening`."""
    compiled = re.compile(pattern, re.M)
    return lambda document: (
        (not opening or document.head.lstrip()[:1] in opening) and bool(compiled.search(document.head))
    )


def _json(parse: Callable[[Any, str], Iterable[Work | Person]]) -> Reader:
    def read(document: Document) -> Iterator[Item]:
        number = 0
        for entry in document.json_values():
            if isinstance(entry, Skipped):
                yield entry
                continue
            for record in parse(entry[1], ""):
                number += 1
                record.place = f"record {number}"
                yield record

    return read


FORMATS = (
    Format("table", workbook.recognises, workbook.read),
    Format("Lattes", _has(r"<CURRICULO-VITAE\b", "<"), lattes.read),
    Format("PubMed", _has(r"<Pubmed(Book)?Article", "<"), pubmed.read_xml),
    Format("Europe PMC", _has(r"<responseWrapper\b", "<"), europepmc.read_xml),
    Format("JSON Lines", _has(r'"publications"\s*:', "{["), jsonl.read),
    Format("Crossref", _has(r'"message-type"\s*:', "{["), _json(csl.crossref_works)),
    Format("OpenAlex", _has(r'"id"\s*:\s*"https://openalex.org/|"db_response_time_ms"', "{["), _json(openalex.records)),
    Format("ORCID", _has(r'"(put-code|orcid-identifier)"\s*:|"path"\s*:\s*"[/\dX-]+/works"', "{["), _json(orcid.works)),
    Format("Europe PMC", _has(r'"hitCount"\s*:', "{["), _json(europepmc.works)),
    Format("CSL-JSON", _has(r'"(issued|container-title|author|citation-key|DOI|URL)"\s*:', "{["), _json(csl.works)),
    Format("JSON Lines", _has(r'\A\s*(\{\s*["\'}]|\[\s*[{\]])|^\{\s*"name"|^\{\s*"id"'), jsonl.read),
    Format("RIS", _has(r"^[^\S\n]{0,4}TY\s{1,3}[-–—]\s"), ris.read),
    Format("PubMed", _has(r"^PMID- "), pubmed.read_medline),
    Format("Web of Science", _has(r'^(?=("?\w\w"?\t)*"?AU"?\t)("?\w\w"?\t)*"?TI\b'), wos.read_tabbed),
    Format("Web of Science", _has(r"^FN .*\n+VR |^PT [A-Z]\s*\n[A-Z]{2} "), wos.read_plain),
    Format("BibTeX", _has(r"^[ \t]*@[A-Za-z]+\s*[{(]"), bibtex.read),
    Format("table", delimited.recognises, delimited.read),
)


def recognise(document: Document) -> Format:
    if not document.start.strip():
        raise Refusal("the file is empty")
    if found := next((each for each in FORMATS if each.recognises(document)), None):
        return found
    if document.name.lower().endswith(".zip"):
        raise Refusal("it is not a Lattes archive or any other zip, so the download failed; download it again")
    if re.match(r"\s*<(!doctype html|html)", document.head, re.I):
        raise Refusal("it is a web page, not an export; download it again")
    if not any(document.start[1:200:2]) or not any(document.start[:200:2]):
        raise Refusal("it seems to be UTF-16 with no byte-order mark; save it as UTF-8")
    if delimited.looks_like_json(document):
        raise Refusal("it looks like JSON, but has other text before its first bracket; remove that")
    if document.start.startswith(b"%PDF"):
        raise Refusal("it is a PDF; export the same data as XML, BibTeX, RIS or a spreadsheet")
    raise Refusal(
        "it is in no format that Perito reads: a table with a Name or Title column, JSON Lines, Lattes XML, BibTeX, "
        "RIS, CSL-JSON, or an export of Scopus, Web of Science or PubMed"
    )
