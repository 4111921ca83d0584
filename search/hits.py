"""What a search finds, and why."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple, TypedDict

from django.utils.safestring import SafeString, mark_safe

from recommenders.terms import WORD, term
from search.claims import Claim

LIST_LENGTH = 100
SNIPPET_LENGTH = 260


class Entry(TypedDict):
    """What is stored of a hit. Feedback reads `topic` as the title's view, since a name says nothing of the work."""

    key: str
    id: int | None
    title: str
    topic: str
    snippet: str
    url: str


class Paper(NamedTuple):
    title: str
    marked_title: SafeString
    details: str  # The year, and the fields that matched besides the title.


@dataclass
class Hit:
    entry: Entry
    title: SafeString
    line: str = ""  # Area, or year and venue, or address.
    reason: str = ""
    snippet: str = ""
    warning: str = ""
    tags: Sequence[Claim] = ()
    papers: Sequence[Paper] = ()
    authors: list[tuple[int, str]] = field(default_factory=list)
    mark: bool | None = None


class Found(NamedTuple):
    hits: list[Hit]
    total: int
    note: str = ""
    capped: bool = False  # There are more than `total`.


def highlight(text: str, wanted: Collection[str]) -> SafeString:
    """The text as HTML, with the words of these terms marked."""
    parts, done = [], 0
    for word in WORD.finditer(text) if wanted else ():
        if term(word[0]) in wanted:
            parts += [escape(text[done : word.start()]), "<mark>", escape(word[0]), "</mark>"]
            done = word.end()
    return mark_safe("".join(parts) + escape(text[done:]))


def first_match(text: str, wanted: Collection[str]) -> int | None:
    return next((word.start() for word in WORD.finditer(text) if term(word[0]) in wanted), None)


def excerpt(text: str, wanted: Collection[str]) -> str:
    """A few lines that begin shortly before the first of these terms."""
    first = first_match(text, wanted) or 0
    start = 0 if first < SNIPPET_LENGTH / 2 else max(text.rfind(" ", first - 90, first - 60) + 1, first - 90)
    shown = text[start : start + SNIPPET_LENGTH]
    if len(text) > start + SNIPPET_LENGTH:
        shown = shown.rsplit(" ", 1)[0] + "…"
    return "…" + shown if start else shown


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
