"""What readers and service clients hand to the importer: plain data, already cleaned, with no database behind it."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(slots=True)
class Work:
    """A publication as one source describes it. A missing text is empty."""

    place: str = ""
    title: str = ""
    abstract: str = ""
    keywords: list[str] = field(default_factory=list)
    year: int | None = None
    venue: str = ""
    doi: str = ""
    type: str = ""
    authors: list[str] = field(default_factory=list)
    language: str = ""
    title_en: str = ""
    publisher: str = ""
    url: str = ""
    source_type: str = ""
    # From an author's ORCID, Scopus or OpenAlex id to their name, which is empty when the source does not pair them.
    author_ids: dict[str, str] = field(default_factory=dict)
    # Values that were left out, such as a year that is not one.
    notes: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Person:
    """A researcher as one source describes them. Rows of one table may describe the same person many times."""

    place: str = ""
    name: str = ""
    id: str = ""
    email: str = ""
    area: str = ""
    language: str = ""
    orcid: str = ""
    lattes_id: str = ""
    scopus_id: str = ""
    openalex_id: str = ""
    aliases: list[str] = field(default_factory=list)
    # None when the source says nothing of publications, as a roster does.
    works: list[Work] | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(slots=True)
class JudgmentRow:
    """A row of the `judgments` export, its cells as text under their column names."""

    place: str
    cells: dict[str, str]


@dataclass(slots=True)
class Skipped:
    """A record that cannot be used, or a whole file when the place is empty."""

    place: str
    cause: str
    # A bibliography's entry that lacks only its title. `read` still shows it.
    untitled: Work | None = None


@dataclass(slots=True)
class Note:
    """Something that the admin should know about a file that was read."""

    place: str
    text: str


@dataclass(slots=True)
class Question:
    """A table that cannot be read until the admin says what these columns hold."""

    place: str
    cause: str
    # From each column's heading to a few of its values.
    columns: dict[str, list[str]]


Item = Person | Work | JudgmentRow | Skipped | Note | Question


@dataclass
class Source:
    """One file's records. They must be taken before the next source is asked for."""

    name: str
    format: str
    items: Iterable[Item]
    # The full path, where that says more than the name.
    path: str = ""
