"""Reading the index: which researcher-paper pairs hold a query's words, and where."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from django.db import connection, transaction
from numpy.typing import NDArray

from expertise.models.studies import Study
from recommenders.expert_finding import ABSTRACT, KEYWORDS, TITLE, VENUE, Mentions
from search.index.vectors import any_of, phrase, study_term
from search.models import FullText, Heading, PairRow
from search.queries import Query, Unit

# Words that more abstracts than this have say little about any of them, and would be slow to read.
MAX_ABSTRACTS = 3000
ENOUGH_HEADINGS = 100

# Rows come as one string of bytes, which is many times quicker than a Python tuple for each.
POSTING = np.dtype([("pair", ">i8"), ("researcher", ">i8"), ("publication", ">i8"), ("year", ">i2"), ("test", ">i2")])
POSTINGS = """(
    SELECT string_agg(int8send(authorship_id) || int8send(researcher_id) || int8send(publication_id) || int2send(year)
        || int2send(CASE WHEN vector @@ %s::tsquery THEN 0 WHEN vector @@ %s::tsquery THEN 1 ELSE 2 END::smallint), '')
    FROM (SELECT * FROM {table} WHERE vector @@ (%s::tsquery && %s::tsquery)
          AND (%s = '' OR researcher_id IN (SELECT id FROM expertise_researcher WHERE area = %s))
          LIMIT %s) found
)"""
FIELD_WEIGHTS = np.array([TITLE, KEYWORDS, VENUE])

Postings = NDArray[np.void]


class Lookup(NamedTuple):
    """The pairs that match a tsquery, each with the number of the first further test that it passes."""

    table: type[PairRow]
    match: str
    tests: tuple[str | None, str | None] = (None, None)
    limit: int | None = None


class Batch(NamedTuple):
    postings: Postings
    columns: list[int]
    weights: NDArray[np.float64] | float


def find_mentions(study: Study, query: Query, area: str = "") -> tuple[Mentions, bool]:
    """A column for each unit of the query and a last one for the whole as a phrase; and whether some were left out."""
    last, whole = len(query.units), tuple(query.terms)
    units = query.units if last == 1 else [*query.units, whole]
    lookups = [_in_headings(unit, query.unless) for unit in units]
    lookups.append(Lookup(FullText, query.every_unit, (phrase(whole), None), MAX_ABSTRACTS + 1))
    if query.excluded:
        lookups.append(Lookup(FullText, f"{any_of(query.units)} & {any_of(query.excluded)}"))
    results = _read(study, area, lookups)
    headings, texts = results[: len(units)], results[len(units)]
    if query.excluded:
        headings = [postings[~np.isin(postings["pair"], results[-1]["pair"])] for postings in headings]

    found = [Batch(each, [0, 1] if last == 1 else [n], FIELD_WEIGHTS[each["test"]]) for n, each in enumerate(headings)]
    capped = len(texts) > MAX_ABSTRACTS
    if not capped or len(headings[-1]) < ENOUGH_HEADINGS:
        found += [Batch(texts, list(range(last)), ABSTRACT), Batch(texts[texts["test"] == 0], [last], ABSTRACT)]
    return _join(found, last + 1), capped


def find_terms(study: Study, words: Sequence[str], area: str = "") -> Mentions:
    """A column for each of some rare words."""
    lookups = [_in_headings((word,)) for word in words]
    results = _read(study, area, [*lookups, *(Lookup(FullText, each.match, limit=MAX_ABSTRACTS) for each in lookups)])
    found = [Batch(each, [n], FIELD_WEIGHTS[each["test"]]) for n, each in enumerate(results[: len(words)])]
    found += [Batch(each, [n], ABSTRACT) for n, each in enumerate(results[len(words) :])]
    return _join(found, len(words))


def _in_headings(unit: Unit, unless: str = "") -> Lookup:
    return Lookup(Heading, phrase(unit) + unless, (phrase(unit, "A"), phrase(unit, "B")))


@transaction.atomic
def _read(study: Study, area: str, lookups: Sequence[Lookup]) -> list[Postings]:
    columns = ", ".join(POSTINGS.format(table=each.table._meta.db_table) for each in lookups)
    own = study_term(study.id)
    values = [value for each in lookups for value in (*each.tests, each.match, own, area, area, each.limit)]
    with connection.cursor() as cursor:
        # Given a LIMIT or a common word, the planner would rather test every vector, or start helper processes.
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL max_parallel_workers_per_gather = 0")
        cursor.execute(f"SELECT {columns}", values)
        return [np.frombuffer(packed or b"", POSTING) for packed in cursor.fetchone()]


def _join(found: list[Batch], columns: int) -> Mentions:
    def field(name: str) -> NDArray[np.int_]:
        return np.concatenate([np.empty(0, int), *(each.postings[name] for each in found)])

    pairs, first, places = np.unique(field("pair"), return_index=True, return_inverse=True)
    weights, start = np.zeros((len(pairs), columns), order="F"), 0
    for each in found:
        rows = places[start : (start := start + len(each.postings))]
        for column in each.columns:
            weights[rows, column] = np.maximum(weights[rows, column], each.weights)
    return Mentions(field("researcher")[first], field("publication")[first], field("year")[first], weights)
