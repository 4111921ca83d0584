"""CSL-JSON, and Crossref's records, which are CSL-JSON with a subtitle, inside an envelope."""

from collections.abc import Iterator
from typing import Any

from expertise.readers import identifiers
from expertise.readers.fields import as_list, as_text, dig, join_title, make_work, surname_first
from expertise.records import Work


def works(value: Any, place: str = "") -> Iterator[Work]:
    for item in as_list(dig(value, "items") or value):
        yield _work(place, item, dig(item, "title"))


def crossref_works(answer: Any, place: str = "") -> Iterator[Work]:
    message = dig(answer, "message")
    for item in as_list(dig(message, "items") if dig(answer, "message-type") == "work-list" else message):
        yield _work(place, item, join_title(dig(item, "title"), dig(item, "subtitle")))


def _work(place: str, item: Any, title: Any) -> Work:
    authors = as_list(dig(item, "author") or dig(item, "editor"))
    issued = dig(item, "issued")
    return make_work(
        place,
        title=title,
        abstract=dig(item, "abstract"),
        keywords=dig(item, "keyword"),
        year=dig(issued, "date-parts", 0, 0) or dig(issued, "raw") or dig(issued, "literal") or as_text(issued),
        venue=dig(item, "container-title") or dig(item, "event-title"),
        doi=dig(item, "DOI"),
        url=dig(item, "URL"),
        type=dig(item, "type"),
        authors=authors,
        author_ids={
            identifiers.orcid(as_text(dig(author, "ORCID"))): surname_first(dig(author, "family"), dig(author, "given"))
            for author in authors
        },
        language=dig(item, "language"),
        publisher=dig(item, "publisher", "name") or dig(item, "publisher"),
    )
