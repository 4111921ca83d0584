"""OpenAlex's works and authors. Its keywords are made by software, so they are left out."""

from collections.abc import Iterator
from typing import Any

from expertise.readers import identifiers
from expertise.readers.fields import as_list, as_text, dig, make_person, make_work
from expertise.readers.text import squeeze
from expertise.records import Person, Work


def records(answer: Any, place: str = "") -> Iterator[Work | Person]:
    for item in as_list(dig(answer, "results") if dig(answer, "meta") is not None else answer):
        yield person(item, place) if identifiers.openalex_id(as_text(dig(item, "id"))) else work(item, place)


def work(item: Any, place: str = "") -> Work:
    source = dig(item, "primary_location", "source") or dig(item, "host_venue")
    names, ids = [], {}
    for authorship in as_list(dig(item, "authorships")):
        names.append(as_text(dig(authorship, "author", "display_name") or dig(authorship, "raw_author_name")))
        ids[identifiers.orcid(as_text(dig(authorship, "author", "orcid")))] = names[-1]
        ids[identifiers.openalex_id(as_text(dig(authorship, "author", "id")))] = names[-1]
    # OpenAlex calls a conference paper an article.
    in_proceedings = (
        dig(source, "type") == "conference" or dig(item, "primary_location", "raw_type") == "proceedings-article"
    )
    return make_work(
        place,
        title=dig(item, "title"),
        abstract=_abstract(dig(item, "abstract_inverted_index")),
        year=dig(item, "publication_year"),
        venue=dig(source, "display_name"),
        doi=dig(item, "doi"),
        type="conference" if in_proceedings else dig(item, "type"),
        authors=names,
        author_ids=ids,
        language=dig(item, "language"),
        publisher=dig(source, "host_organization_name") or dig(source, "publisher"),
    )


def person(item: Any, place: str = "") -> Person:
    found = make_person(
        place,
        name=dig(item, "display_name"),
        openalex_id=dig(item, "id"),
        orcid=dig(item, "orcid"),
        area=dig(item, "topics", 0, "field", "display_name"),
    )
    found.aliases = [squeeze(as_text(name)) for name in as_list(dig(item, "display_name_alternatives")) if name]
    return found


def _abstract(index: Any) -> str:
    """The index gives every position of each word."""
    words = index.items() if isinstance(index, dict) else ()
    placed = sorted((at, word) for word, places in words for at in as_list(places) if isinstance(at, int))
    return " ".join(word for _, word in placed)
