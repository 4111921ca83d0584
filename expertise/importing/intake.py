"""Takes in what the readers give. Publications' text goes to a temporary file, so memory does not grow with it."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import IO, Any

import orjson

from expertise.importing.report import Line, Report
from expertise.importing.titles import fingerprint, title_key
from expertise.models.records import PublicationType, Researcher
from expertise.records import JudgmentRow, Note, Person, Question, Skipped, Source, Work

PUBLICATION_COLUMNS = (
    "title", "abstract", "year", "venue", "doi", "type", "language", "authors", "title_en", "publisher"
)  # fmt: skip
_describe = attrgetter(*PUBLICATION_COLUMNS)
_TYPES = frozenset(PublicationType.values)


@dataclass(eq=False)
class Origin:
    """A file, or one service's answer."""

    name: str
    # What tells a later import that it is the same file: its full path, or an upload's name.
    path: str
    format: str
    is_damaged: bool = False
    names_researchers: bool = False
    # The path of the file that this one is a version of, or else its own.
    series: str = ""


@dataclass(slots=True, eq=False)
class Entry:
    """One researcher's record of one paper, new or stored, with just the fields that identify it."""

    digest: int
    title_key: int
    title: str
    year: int | None
    doi: str
    venue: str
    type: str
    first_author: str
    researcher: int = 0
    publication: int = 0


@dataclass(slots=True, eq=False)
class NewEntry(Entry):
    origin: Origin = field(kw_only=True)
    offset: int = field(kw_only=True)
    replaces: "StoredEntry | None" = None


@dataclass(slots=True, eq=False)
class StoredEntry(Entry):
    id: int = 0
    authorship: int = 0
    format: str = ""
    source: str = ""
    series: str = ""


@dataclass(eq=False)
class Mention:
    """A person as one file describes them, with the publications that it lists for them."""

    person: Person
    origin: Origin
    # None when the file does not speak of publications.
    entries: list[NewEntry] | None = None
    researcher: Researcher | None = None

    def line(self, text: str) -> Line:
        return Line(self.origin.name, self.person.place, text)


class Intake:
    def __init__(self, spool: IO[bytes], report: Report) -> None:
        self.spool, self.report, self.size = spool, report, 0
        self.mentions: list[Mention] = []
        # Publications that came with no researcher.
        self.bibliography: list[tuple[Origin, Work]] = []
        self.judgments: list[tuple[Origin, JudgmentRow]] = []

    def take(self, sources: Iterable[Source]) -> None:
        for source in sources:
            self.report.files += 1
            self._take_source(source, Origin(source.name, source.path or source.name, source.format))

    def entry(self, work: Work, origin: Origin) -> NewEntry:
        # PubMed and Ovid mark major terms with a star.
        keywords = [term for keyword in work.keywords if (term := keyword.replace("/*", "/").lstrip("* "))]
        work.type = work.type if work.type in _TYPES else ""
        line = orjson.dumps((*_describe(work), keywords), option=orjson.OPT_APPEND_NEWLINE)
        offset = self.size
        self.size += self.spool.write(line)
        return NewEntry(
            fingerprint(line),
            title_key(work.title),
            work.title,
            work.year,
            work.doi,
            sys.intern(work.venue),
            work.type,
            sys.intern(work.authors[0]) if work.authors else "",
            origin=origin,
            offset=offset,
        )

    def values(self, entry: NewEntry) -> list[Any]:
        """The entry's PUBLICATION_COLUMNS and keywords. Nothing may be taken in after this."""
        self.spool.seek(entry.offset)
        return orjson.loads(self.spool.readline())

    def _take_source(self, source: Source, origin: Origin) -> None:
        rows: dict[tuple[str, ...], Mention] = {}
        for item in source.items:
            match item:
                case Person():
                    origin.names_researchers = True
                    # A table repeats its researcher on every row; a roster or a JSON line stands for one person.
                    is_row = source.format == "table" and item.works is not None
                    identity = (item.name, item.id, item.email, item.area, item.language, item.orcid, item.lattes_id)
                    identity_key = (*identity, item.scopus_id, item.openalex_id)
                    if not (is_row and (mention := rows.get(identity_key))):
                        mention = Mention(replace(item, works=None), origin, None if item.works is None else [])
                        self.mentions.append(mention)
                        if is_row:
                            rows[identity_key] = mention
                    if mention.entries is not None:
                        mention.entries += [self.entry(work, origin) for work in item.works or []]
                case Work():
                    self.bibliography.append((origin, item))
                case JudgmentRow():
                    self.judgments.append((origin, item))
                case Skipped():
                    origin.is_damaged = True
                    self.report.skipped.append(Line(source.name, item.place, item.cause))
                case Note():
                    self.report.notes.append(Line(source.name, item.place, item.text))
                case Question():
                    self.report.questions.append((source.name, item))
