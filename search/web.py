"""Web search through the operator's SearXNG. Everything in its answers is untrusted text."""

import hashlib
import time
from typing import Any
from urllib.parse import quote, urlsplit

import httpx
import orjson
from django.conf import settings

from expertise.errors import Refusal
from recommenders.terms import terms
from search.hits import LIST_LENGTH, Entry, Found, Hit, highlight
from search.queries import MAX_CHARACTERS

MAX_PAGES = 10
MAX_BYTES = 5_000_000
MAX_TEXT, MAX_URL = 600, 2000
PAGE_SECONDS, TOTAL_SECONDS = 8, 12

STATUSES = {
    403: "SearXNG refused to answer in JSON. Add “json” to search.formats in its settings.yml.",
    429: "SearXNG's limiter refused the search. Let Perito's address through it, or try later.",
}


def search_web(query: str) -> tuple[list[Entry], str]:
    """Up to a hundred results, page by page, and a note if some are missing."""
    if not settings.SEARXNG_URL:
        raise Refusal("Web search is off. The operator turns it on by setting PERITO_SEARXNG_URL.")
    if len(query) > MAX_CHARACTERS:
        raise Refusal(f"A search can have {MAX_CHARACTERS} characters at most.")
    entries: dict[str, Entry] = {}
    blocked: set[str] = set()
    deadline, note = time.monotonic() + TOTAL_SECONDS, ""
    with httpx.Client(timeout=PAGE_SECONDS) as client:
        for number in range(1, MAX_PAGES + 1):
            try:
                page = _fetch(client, query, number, deadline)
            except Refusal as refusal:
                if not entries:
                    raise
                note = f"The list stops early. {refusal} "
                break
            blocked.update(_text(pair[0]) for pair in _items(page, "unresponsive_engines", list) if pair)
            known = len(entries)
            for entry in filter(None, map(_entry, _items(page, "results", dict))):
                entries.setdefault(entry["key"], entry)
            if len(entries) == known or len(entries) >= LIST_LENGTH:
                break
    if blocked:
        note += f"These engines did not answer: {', '.join(sorted(blocked)[:10])}."
        if not entries:
            raise Refusal(f"{note} Try again later.")
    return list(entries.values())[:LIST_LENGTH], note.strip()


def describe_web(entries: list[Entry], query: str, note: str = "") -> Found:
    words = set(terms(query))
    hits = [
        Hit(
            entry,
            highlight(entry["title"], words),
            line=urlsplit(entry["url"]).hostname or "Not a web address, so not a link",
            snippet=highlight(entry["snippet"], words),
        )
        for entry in entries
    ]
    return Found(hits, len(hits), note)


def _fetch(client: httpx.Client, query: str, number: int, deadline: float) -> dict[str, Any]:
    body = bytearray()
    form = {"q": query, "format": "json", "pageno": number}
    try:
        with client.stream("POST", f"{settings.SEARXNG_URL}/search", data=form) as reply:
            if reply.status_code != 200:
                raise Refusal(STATUSES.get(reply.status_code, f"SearXNG answered with status {reply.status_code}."))
            for chunk in reply.iter_bytes():
                body += chunk
                if len(body) > MAX_BYTES or time.monotonic() > deadline:
                    raise Refusal("SearXNG's answer was too long or too slow.")
        page = orjson.loads(body)
    except httpx.HTTPError:
        raise Refusal("SearXNG could not be reached. Try again, or check PERITO_SEARXNG_URL.") from None
    except orjson.JSONDecodeError:
        page = None
    if not isinstance(page, dict) or not isinstance(page.get("results"), list):
        raise Refusal("The answer was not SearXNG's JSON. Check PERITO_SEARXNG_URL.")
    return page


def _items(page: dict[str, Any], name: str, kind: type) -> list[Any]:
    items = page.get(name)
    return [item for item in items if isinstance(item, kind)] if isinstance(items, list) else []


def _entry(result: dict[str, Any]) -> Entry | None:
    address, title = _text(result.get("url"), MAX_URL), _text(result.get("title"))
    if not address and not title:
        return None
    url = _link(address)
    key = url or "result-" + hashlib.sha256(f"{address} {title}".encode()).hexdigest()[:16]
    title = title or address[:MAX_TEXT]
    return Entry(key=key, id=None, title=title, topic=title, snippet=_text(result.get("content")), url=url)


def _link(address: str) -> str:
    """The address in ASCII if it is on the web, and otherwise nothing."""
    try:
        url = quote(address, safe="%/:?#[]@!$&()*+,;=~")
        parts = urlsplit(url)
    except ValueError:
        return ""
    return url if parts.scheme in ("http", "https") and parts.hostname else ""


def _text(value: object, limit: int = MAX_TEXT) -> str:
    return " ".join(value[:limit].replace("\0", "").split()) if isinstance(value, str) else ""
