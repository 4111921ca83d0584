"""Europe PMC: abstracts and author keywords, mostly in the life sciences."""

from django.conf import settings

from expertise.readers import europepmc
from expertise.readers.fields import as_text
from expertise.records import Work
from expertise.services.calls import Service

NAME = "Europe PMC"
_MOST_PAGES = 10


def look_up(dois: list[str]) -> list[Work]:
    service = Service(NAME, settings.EUROPEPMC_URL, 10, 2)
    query = " OR ".join(f'DOI:"{doi}"' for doi in dois if '"' not in doi)
    works: list[Work] = []
    cursor = "*"
    for _ in range(_MOST_PAGES if query else 0):
        params = {"query": query, "format": "json", "resultType": "core", "pageSize": "100", "cursorMark": cursor}
        answer = service.get("/search", "resultList", params)
        works += (page := list(europepmc.works(answer)))
        following = as_text(answer.get("nextCursorMark"))
        if not page or following in ("", cursor) or len(works) == answer.get("hitCount"):
            break
        cursor = following
    return works
