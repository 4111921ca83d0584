"""Tells a corrected file from a further one, and so which stored records an import replaces.

Neither a file's name nor its content settles that alone: every Web of Science export is called savedrecs.txt, and
a corrected file is often saved under a new name. docs/importing.md states the rule.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db import connection

from expertise.importing import titles
from expertise.importing.intake import NewEntry, Origin, StoredEntry
from expertise.models.records import Authorship
from expertise.readers.text import fold

# Each of these gives all of a researcher's publications every time.
COMPLETE_FORMATS = ("Lattes", "OpenAlex profile", "ORCID profile")
_ALIKE = 0.8
_NEARLY_ALL = 0.9
_MOST_COMPARISONS = 100_000
_RESEARCHERS_AT_ONCE = 2_000

STORED_ENTRY = """
    SELECT r.digest, r.title_key, r.title, r.year, r.doi, r.venue, r.type, coalesce(r.authors[1], ''),
           a.researcher_id, a.publication_id, r.id, a.id, r.format, r.source, r.series
    FROM expertise_record r JOIN expertise_authorship a ON a.id = r.authorship_id
"""

# From a researcher to what each file lists for them.
Lists = dict[int, dict[Origin, list[NewEntry]]]


@dataclass
class Changes:
    fresh: list[NewEntry] = field(default_factory=list)
    stale: list[StoredEntry] = field(default_factory=list)
    # Records that a corrected file seems to drop, but that may be among those which could not be read.
    spared: Counter[Origin] = field(default_factory=Counter)
    unchanged: int = 0
    repeated: int = 0


@dataclass
class _Overlap:
    """How much of an earlier file recurs in a new one, among the researchers that the new one lists."""

    total: int = 0
    recurring: int = 0
    same_path: bool = False
    absent: list[tuple[StoredEntry, NewEntry | None]] = field(default_factory=list)


def compare(lists: Lists, *, only_add: bool) -> Changes:
    changes = Changes()
    overlaps: dict[tuple[Origin, str], _Overlap] = defaultdict(_Overlap)
    for researcher, stored in _stored_entries(list(lists)):
        listed: dict[int, NewEntry] = {}
        for entries in lists[researcher].values():
            for entry in entries:
                entry.researcher = researcher
                changes.repeated += listed.setdefault(entry.digest, entry) is not entry
        known = {entry.digest for entry in stored}
        fresh = [entry for digest, entry in listed.items() if digest not in known]
        changes.fresh += fresh
        changes.unchanged += len(listed) - len(fresh)
        for origin, entries in lists[researcher].items() if stored and not only_add else ():
            earlier = [entry for entry in stored if entry.format == origin.format]
            absent = [entry for entry in earlier if entry.digest not in listed]
            successors = _successors(absent, [entry for entry in fresh if entry.origin is origin])
            here = {entry.digest for entry in entries}
            for old in earlier:
                overlap = overlaps[origin, old.series]
                overlap.total += 1
                overlap.recurring += old.digest in here or old in successors
                overlap.same_path |= old.source == origin.path
                if old.digest not in listed:
                    overlap.absent.append((old, successors.get(old)))
    changes.stale = list(dict.fromkeys(_replaced(overlaps, changes.spared)))
    return changes


def _replaced(overlaps: dict[tuple[Origin, str], _Overlap], spared: Counter[Origin]) -> Iterator[StoredEntry]:
    for (origin, series), overlap in overlaps.items():
        if _is_new_version(origin, overlap):
            origin.series = origin.series or series
            is_whole = overlap.same_path or origin.format in COMPLETE_FORMATS
            is_whole |= origin.format == "JSON Lines" and overlap.recurring >= _NEARLY_ALL * overlap.total
            for old, successor in overlap.absent:
                if successor:
                    successor.replaces = old
                if successor or (is_whole and not origin.is_damaged):
                    yield old
                elif is_whole:
                    spared[origin] += 1


def _is_new_version(origin: Origin, overlap: _Overlap) -> bool:
    if origin.format in COMPLETE_FORMATS:
        return True
    if not origin.names_researchers:
        # Two databases give the same papers in the same format, and neither corrects the other.
        return overlap.same_path and overlap.recurring >= _NEARLY_ALL * overlap.total
    if 2 * overlap.recurring >= overlap.total:
        return True
    return overlap.same_path and (origin.format == "JSON Lines" or overlap.recurring > 0 or overlap.total <= 2)


def stored_entries_of(authorship: Authorship) -> list[StoredEntry]:
    [(_, entries)] = _stored_entries([authorship.researcher_id])
    return [entry for entry in entries if entry.authorship == authorship.id]


def _stored_entries(researchers: list[int]) -> Iterator[tuple[int, list[StoredEntry]]]:
    for start in range(0, len(researchers), _RESEARCHERS_AT_ONCE):
        stored: dict[int, list[StoredEntry]] = {each: [] for each in researchers[start : start + _RESEARCHERS_AT_ONCE]}
        with connection.cursor() as cursor:
            cursor.execute(f"{STORED_ENTRY} WHERE a.researcher_id = ANY(%s) ORDER BY r.id", [list(stored)])
            for row in cursor:
                stored[row[8]].append(StoredEntry(*row))
        yield from stored.items()


def _successors(absent: list[StoredEntry], fresh: list[NewEntry]) -> dict[StoredEntry, NewEntry]:
    """For each record that is gone, the new one that looks like its correction."""
    if not (absent and fresh):
        return {}
    found: dict[StoredEntry, NewEntry] = {}
    for key in (
        lambda entry: (entry.title_key, entry.year, entry.doi),
        lambda entry: entry.doi,
        lambda entry: not titles.is_generic(entry.title) and (entry.title_key, entry.year),
        lambda entry: not titles.is_generic(entry.title) and (entry.title_key, fold(entry.venue)),
    ):
        taken = set(found.values())
        free = {key(entry): entry for entry in reversed(fresh) if entry not in taken}
        for entry in absent:
            if entry not in found and key(entry) and (successor := free.pop(key(entry), None)):
                found[entry] = successor
    taken = set(found.values())
    return found | _retitled(
        [each for each in absent if each not in found], [each for each in fresh if each not in taken]
    )


def _retitled(absent: list[StoredEntry], fresh: list[NewEntry]) -> dict[StoredEntry, NewEntry]:
    years = Counter(entry.year for entry in absent)
    if sum(years[entry.year] for entry in fresh) > _MOST_COMPARISONS:
        return {}
    by_year: dict[int | None, dict[NewEntry, frozenset[str]]] = defaultdict(dict)
    for new in fresh:
        if new.year in years:
            by_year[new.year][new] = titles.trigrams(new.title)
    found = {}
    for old in absent:
        if rivals := by_year.get(old.year):
            grams = titles.trigrams(old.title)
            best = max(rivals, key=lambda new: titles.similarity(grams, rivals[new]))
            is_alike = titles.similarity(grams, rivals[best]) >= _ALIKE and titles.same_numbers(old.title, best.title)
            if is_alike and not (old.doi and best.doi) and not titles.is_generic(old.title):
                found[old] = best
                del rivals[best]
    return found
