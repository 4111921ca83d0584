"""ORCID's public API: a person's name and works."""

from django.conf import settings

from expertise.readers import orcid
from expertise.readers.fields import as_list, as_text, dig
from expertise.readers.text import squeeze
from expertise.records import Work
from expertise.services.calls import Service

NAME = "ORCID"


def works_of(orcid_id: str) -> list[Work] | None:
    """None if there is no such record. Summaries have no abstract or authors, so the details are asked for too."""
    answer = _service().get(f"/{orcid_id}/works", "group", optional=True)
    if answer is None:
        return None
    items = {code: item for item in orcid.summaries(answer) if (code := as_text(item.get("put-code"))).isdecimal()}
    codes = list(items)
    for start in range(0, len(codes), 100):
        bulk = _service().get(f"/{orcid_id}/works/{','.join(codes[start : start + 100])}", "bulk", optional=True)
        for member in as_list(dig(bulk, "bulk")):
            if (code := as_text(dig(member, "work", "put-code"))) in items:
                items[code] |= member["work"]
    return [orcid.work(item, f"work {code}") for code, item in items.items()]


def name_of(orcid_id: str) -> str:
    return squeeze(orcid.name(_service().get(f"/{orcid_id}/person", "name", optional=True)))


def _service() -> Service:
    return Service(NAME, settings.ORCID_URL, 12, 4, accept="application/vnd.orcid+json", has_quota=True)
