"""Crossref: DOIs for references, and abstracts. It has no author keywords."""

from urllib.parse import quote

from django.conf import settings

from expertise.readers.csl import crossref_works
from expertise.records import Work
from expertise.services.calls import Service

NAME = "Crossref"


def search(reference: str) -> list[Work]:
    """The two best hits, which are there even when the work is not: the caller must validate them."""
    params: dict[str, str | int] = {"query.bibliographic": reference, "rows": 2}
    return [work for work in crossref_works(_service("search").get("/works", "message", params)) if work.doi]


def look_up(dois: list[str]) -> list[Work]:
    """Another agency's DOI, such as arXiv's, is unknown here."""
    answers = (_service().get(f"/works/{quote(doi, safe='')}", "message", optional=True) for doi in dois)
    return [work for answer in answers if answer for work in crossref_works(answer)]


def _service(pool: str = "") -> Service:
    if settings.CONTACT_EMAIL:
        return Service(NAME, settings.CROSSREF_URL, 3 if pool else 10, 3, {"mailto": settings.CONTACT_EMAIL}, pool)
    return Service(NAME, settings.CROSSREF_URL, 1 if pool else 5, 1, pool=pool)
