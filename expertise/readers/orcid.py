"""Works from ORCID's public API: one work, several in bulk, a list of summaries, or a whole record."""

from collections.abc import Iterator
from typing import Any

from expertise.readers import bibtex, identifiers
from expertise.readers.fields import as_list, as_text, dig, join_title, make_work
from expertise.records import Work


def works(answer: Any, place: str = "") -> Iterator[Work]:
    if dig(answer, "put-code"):
        items = [answer]
    elif dig(answer, "bulk"):
        items = [item for member in as_list(answer["bulk"]) if (item := dig(member, "work"))]
    else:
        items = summaries(dig(answer, "activities-summary", "works") or answer)
    return (work(item, place) for item in items)


def summaries(answer: Any) -> list[Any]:
    """One group is one work, and its first summary is the one that the owner prefers."""
    groups = [(dig(group, "work-summary", 0), dig(group, "external-ids")) for group in as_list(dig(answer, "group"))]
    return [{**summary, "group-ids": ids} for summary, ids in groups if isinstance(summary, dict)]


def name(person: Any) -> str:
    parts = (as_text(dig(person, "name", part, "value")) for part in ("given-names", "family-name"))
    return as_text(dig(person, "name", "credit-name", "value")) or " ".join(filter(None, parts))


def work(item: Any, place: str = "") -> Work:
    # A work often names its authors only in the BibTeX that it embeds.
    cited = bibtex.parse(as_text(dig(item, "citation", "citation-value")))
    citation = next((entry for entry in cited if isinstance(entry, Work)), Work())
    contributors = as_list(dig(item, "contributors", "contributor"))
    return make_work(
        place,
        title=join_title(dig(item, "title", "title", "value"), dig(item, "title", "subtitle", "value")),
        abstract=dig(item, "short-description") or citation.abstract,
        year=dig(item, "publication-date", "year", "value"),
        venue=dig(item, "journal-title", "value"),
        doi=_doi(dig(item, "external-ids")) or _doi(dig(item, "group-ids")),
        url=dig(item, "url", "value"),
        type=dig(item, "type"),
        authors=[dig(contributor, "credit-name", "value") for contributor in contributors] or citation.authors,
        author_ids={identifiers.orcid(as_text(dig(item, "path"))): ""},
        language=dig(item, "language-code"),
    )


def _doi(ids: Any) -> str:
    """A chapter also lists the DOI of the book that it is part of."""
    for each in as_list(dig(ids, "external-id")):
        if dig(each, "external-id-type") == "doi" and dig(each, "external-id-relationship") in ("self", None):
            return identifiers.doi(as_text(dig(each, "external-id-value")))
    return ""
