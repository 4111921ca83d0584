"""Europe PMC's search results, as JSON or XML. MeSH headings are left out."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from expertise.readers.document import Document
from expertise.readers.fields import as_list, as_text, dig, make_work
from expertise.records import Work


def works(answer: Any, place: str = "") -> Iterator[Work]:
    for item in as_list(dig(answer, "resultList", "result")):
        yield make_work(
            place,
            title=dig(item, "title"),
            abstract=dig(item, "abstractText"),
            keywords=as_list(dig(item, "keywordList", "keyword")),
            year=dig(item, "pubYear"),
            venue=dig(item, "journalInfo", "journal", "title") or dig(item, "journalTitle"),
            doi=dig(item, "doi"),
            type="; ".join(map(as_text, as_list(dig(item, "pubTypeList", "pubType")))),
            authors=as_text(dig(item, "authorString")).removesuffix(".").split(","),
            language=dig(item, "language"),
        )


def read_xml(document: Document) -> Iterator[Work]:
    for number, result in enumerate(document.xml().iterfind("resultList/result"), 1):
        yield from works({"resultList": {"result": _as_json(result, depth=3)}}, f"record {number}")


def _as_json(node: Element, depth: int) -> Any:
    if not len(node) or not depth:
        return "".join(node.itertext())
    children: dict[str, list[Any]] = {}
    for child in node:
        children.setdefault(child.tag, []).append(_as_json(child, depth - 1))
    return {tag: values[0] if len(values) == 1 else values for tag, values in children.items()}
