"""OpenAlex: abstracts, an author's works, and an institution's authors."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings

from expertise.readers import openalex
from expertise.readers.fields import as_list, as_text, dig
from expertise.readers.text import squeeze
from expertise.records import Person, Work
from expertise.services.calls import Service, Unavailable

NAME = "OpenAlex"
_MOST_PAGES = 200


def look_up(dois: list[str]) -> list[Work]:
    """Up to 100. A comma or a bar in a DOI would end the filter."""
    usable = [doi for doi in dois if not set(doi) & set(",|")]
    return list(_works(f"doi:{'|'.join(usable)}")) if usable else []


def works_of(orcid: str, openalex_id: str) -> list[Work]:
    """OpenAlex splits some people among several of its own ids, so an ORCID iD finds more."""
    works = list(_works(f"authorships.author.orcid:https://orcid.org/{orcid}")) if orcid else []
    return works or (list(_works(f"authorships.author.id:{openalex_id}")) if openalex_id else [])


def name_of(orcid: str, openalex_id: str) -> str:
    answer = _service().get(f"/authors/{openalex_id or f'orcid:{orcid}'}", "id", optional=True)
    return openalex.person(answer).name


def authors_at(ror: str, fewest_works: int, cursor: str) -> tuple[list[Person], str]:
    """One page, and the cursor of the next if there is one. The first cursor is "*"."""
    condition = f"last_known_institutions.ror:{ror},works_count:>{fewest_works - 1}"
    items, following, _ = _page("/authors", condition, cursor)
    return [openalex.person(item, _place(item)) for item in items], following


def _works(condition: str) -> Iterator[Work]:
    cursor, seen = "*", 0
    for _ in range(_MOST_PAGES):
        items, cursor, count = _page("/works", condition, cursor)
        yield from (openalex.work(item, _place(item)) for item in items)
        seen += len(items)
        # The last page still has a cursor, and asking for the empty one after it would cost as much as any.
        if not cursor or seen == count:
            return
    raise Unavailable(f"{NAME} lists more than {100 * _MOST_PAGES:,} works for one person")


def _page(path: str, condition: str, cursor: str) -> tuple[list[Any], str, Any]:
    answer = _service().get(path, "results", {"filter": condition, "per_page": 100, "cursor": cursor})
    items, following = as_list(answer["results"]), as_text(dig(answer, "meta", "next_cursor"))
    return items, following if items and following != cursor else "", dig(answer, "meta", "count")


def _place(item: Any) -> str:
    return squeeze(as_text(dig(item, "id"))).rpartition("/")[2]


def _service() -> Service:
    key = {"api_key": settings.OPENALEX_KEY} if settings.OPENALEX_KEY else {}
    return Service(NAME, settings.OPENALEX_URL, 10, 4, key)
