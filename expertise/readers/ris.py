"""RIS. Its KW tag does not tell authors' keywords from index terms, so all are kept."""

import re
from collections.abc import Iterator

from expertise.readers import identifiers
from expertise.readers.document import Document
from expertise.readers.fields import make_work
from expertise.readers.tagged import Tagged, read_tagged
from expertise.records import Item, Work

_LINE = re.compile(r"\s{0,4}([A-Z][A-Z0-9])\s{1,3}[-–—](?:\s|$)")
# Where a file keeps to the standard's two spaces, a wrapped line such as "US - based" is not a tag.
_STRICT_LINE = re.compile(r"\s{0,4}([A-Z][A-Z0-9])(?:\s{2,3}|(?<=TY|TI|AU|PY|AB|KW|DO|ER)\s)[-–—](?:\s|$)")
_TAGS = "TI T1 CT BT AB N2 KW PY Y1 DA T2 JF JO JA J2 DO DI L3 M3 UR AU A1 AI LA PB"


def read(document: Document) -> Iterator[Item]:
    line = _LINE if re.search(r"^TY\s[-–—]", document.head, re.M) else _STRICT_LINE
    for record in read_tagged(document.text(), line, "TY", _TAGS):
        yield _work(record) if isinstance(record, Tagged) else record


def _work(record: Tagged) -> Work:
    keywords = record.each("KW")
    dois = (identifiers.doi(value) for tag in ("DO", "DI", "L3", "M3") for value in record.each(tag))
    return make_work(
        record.place,
        title=" ".join(dict.fromkeys(record.each("TI", "T1", "CT", "BT"))),
        abstract=record.text("AB", "N2"),
        keywords=[term for line in keywords for term in line.split(";")],
        year=" ".join(filter(None, map(record.first, ("PY", "Y1", "DA")))),
        venue=record.first("T2", "JF", "JO", "JA", "J2", "BT"),
        doi=next(filter(None, dois), ""),
        url=record.first("UR"),
        type=record.first("TY"),
        authors=[author.rstrip(", ") for author in record.each("AU", "A1")],
        author_ids={identifiers.orcid(value): "" for value in record.text("AI").split(";")},
        language=record.first("LA"),
        publisher=record.first("PB"),
    )
