"""Decides which records describe the same paper: those with one DOI, or with one title and year."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count

from django.db import connection

from expertise.bulk import copy_rows
from expertise.importing import names, titles
from expertise.importing.intake import Entry, NewEntry, StoredEntry
from expertise.importing.versions import STORED_ENTRY, Changes
from expertise.models.studies import Study
from expertise.readers.text import fold

_PARTS = ("chapter", "conference")
# With a title as common as "Editorial", only the latest papers are compared.
_MOST_RIVALS = 200
_fold_venue = lru_cache(maxsize=4096)(fold)


class Papers:
    def __init__(self) -> None:
        self._by_doi: dict[str, list[Entry]] = {}
        self._by_title: dict[int, list[Entry]] = {}
        self._dois: dict[int, str] = {}

    def add(self, entry: Entry) -> None:
        self._by_title.setdefault(entry.title_key, []).append(entry)
        if entry.doi:
            self._by_doi.setdefault(entry.doi, []).append(entry)
            self._dois.setdefault(entry.publication, entry.doi)

    def find(self, entry: NewEntry) -> int:
        """The publication that this record describes, or 0."""
        for other in self._by_doi.get(entry.doi, ())[-_MOST_RIVALS:]:
            if not _are_parts_of_one_volume(entry, other):
                return other.publication
        rivals = [
            other
            for other in self._by_title.get(entry.title_key, ())[-_MOST_RIVALS:]
            if not entry.doi or self._dois.get(other.publication, entry.doi) == entry.doi
        ]
        if rivals and titles.is_generic(entry.title):
            rivals = [other for other in rivals if other.year == entry.year and _is_one_issue(entry, other)]
        elif rivals and titles.is_short(entry.title):
            rivals = [other for other in rivals if _more_than_title_agrees(entry, other)]
        if same_year := [other for other in rivals if other.year == entry.year]:
            # Two papers with different DOIs may share a title and a year, and then the researcher's own is meant.
            return next(
                (other for other in same_year if other.researcher == entry.researcher), same_year[0]
            ).publication
        undated = {other.publication for other in rivals if None in (other.year, entry.year)}
        dated = {other.publication for other in rivals if entry.year and other.year}
        return undated.pop() if len(undated) == 1 and not undated & dated else 0


def assign_publications(study: Study, changes: Changes) -> int:
    """Sets each fresh entry's publication. New ones are numbered -1, -2 and so on; returns how many there are."""
    papers, numbers = Papers(), count(-1, -1)
    stale = {entry.id for entry in changes.stale}
    in_use = _publications_that_stay(changes.stale)
    for stored in _possible_matches(study, changes.fresh):
        if stored.id not in stale:
            papers.add(stored)
    # The best-described go first, so that a record with no DOI or year cannot join two different papers.
    for entry in sorted(changes.fresh, key=lambda entry: (not entry.doi, not entry.year)):
        entry.publication = papers.find(entry)
        if not entry.publication and entry.replaces and entry.replaces.publication not in in_use:
            entry.publication = entry.replaces.publication
            in_use.add(entry.publication)
        entry.publication = entry.publication or next(numbers)
        papers.add(entry)
    return -next(numbers) - 1


def _possible_matches(study: Study, fresh: list[NewEntry]) -> Iterator[StoredEntry]:
    """The stored records that share a title or a DOI with a fresh one. Each has its publication's DOI, if enriched."""
    if not (fresh and study.publications.exists()):
        return
    with connection.cursor() as cursor:
        cursor.execute("CREATE TEMPORARY TABLE sought (title_key bigint, doi text)")
        copy_rows("sought", ["title_key", "doi"], ((entry.title_key, entry.doi or None) for entry in fresh))
        cursor.execute("ANALYZE sought")
        joined = f"""
            SELECT stored.*, p.doi FROM ({STORED_ENTRY}) stored (digest, title_key, title, year, doi, venue, type,
                author, researcher, publication, id) JOIN expertise_publication p ON p.id = stored.publication
            WHERE p.study_id = %(study)s
        """
        cursor.execute(
            f"""
            {joined} AND stored.title_key IN (SELECT title_key FROM sought)
            UNION {joined} AND p.doi IN (SELECT doi FROM sought)
            ORDER BY 11
            """,
            {"study": study.id},
        )
        for *row, doi in cursor:
            entry = StoredEntry(*row)
            entry.doi = entry.doi or doi
            yield entry
        cursor.execute("DROP TABLE sought")


def _publications_that_stay(stale: list[StoredEntry]) -> set[int]:
    """Of the publications that lose a record, those that keep another."""
    with connection.cursor() as cursor:
        cursor.execute(
            """
            SELECT publication_id FROM expertise_authorship a JOIN expertise_record r ON r.authorship_id = a.id
            WHERE publication_id IN (SELECT unnest(%s::bigint[]))
              AND NOT EXISTS (SELECT FROM unnest(%s::bigint[]) stale (id) WHERE stale.id = r.id)
            """,
            [[entry.publication for entry in stale], [entry.id for entry in stale]],
        )
        return {publication for (publication,) in cursor}


def _are_parts_of_one_volume(entry: Entry, other: Entry) -> bool:
    """CVs often give a chapter the DOI of its book, and a paper that of the proceedings."""
    if entry.title_key == other.title_key or entry.type not in _PARTS or other.type not in _PARTS:
        return False
    one, another = titles.trigrams(entry.title), titles.trigrams(other.title)
    return len(one & another) < 0.6 * min(len(one), len(another))


def _more_than_title_agrees(entry: Entry, other: Entry) -> bool:
    byline = _first_authors_agree(entry, other)
    return byline is not False and bool(byline or entry.researcher == other.researcher or _venues_agree(entry, other))


def _is_one_issue(entry: NewEntry, other: Entry) -> bool:
    """For a generic title. One file that lists a researcher's "Editorial" twice means two."""
    is_own = entry.researcher == other.researcher
    if not _venues_agree(entry, other) or (is_own and isinstance(other, NewEntry) and other.origin is entry.origin):
        return False
    byline = _first_authors_agree(entry, other)
    return is_own if byline is None else byline


def _venues_agree(entry: Entry, other: Entry) -> bool:
    return bool(entry.venue) and _fold_venue(entry.venue) == _fold_venue(other.venue)


def _first_authors_agree(entry: Entry, other: Entry) -> bool | None:
    """None if one of the two does not say."""
    if not (entry.first_author and other.first_author):
        return None
    return names.compatible(entry.first_author, other.first_author)
