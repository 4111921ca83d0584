"""Reading the index: which researcher-paper pairs hold a query's words, and where."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from django.db import connection, transaction
from numpy.typing import NDArray

from expertise.models.studies import Study
from recommenders.expert_finding import ABSTRACT, KEYWORDS, TITLE, VENUE, Mentions
from search.index.vectors import phrase
from search.models import FullText, Heading, PairRow
from search.queries import Query, Unit

# Words that more abstracts than this have say little about any of them, and would be slow to read.
MAX_ABSTRACTS = 5000
ENOUGH_HEADINGS = 100

# Rows come as one string of bytes, which is many times quicker than a Python tuple for each.
POSTING = np.dtype([("pair", ">i8"), ("researcher", ">i8"), ("publication", ">i8"), ("year", ">i2"), ("test", ">i2")])
POSTINGS = """
    SELECT string_agg(int8send(authorship_id) || int8send(researcher_id) || int8send(publication_id) || int2send(year)
        || int2send(CASE WHEN vector @@ %(first)s::tsquery THEN 0 WHEN vector @@ %(second)s::tsquery THEN 1
                         ELSE 2 END::smallint), '')
    FROM (SELECT * FROM {table} WHERE vector @@ %(match)s::tsquery AND study_id = %(study)s
          AND (%(area)s = '' OR researcher_id IN (SELECT id FROM expertise_researcher WHERE area = %(area)s))
          LIMIT %(limit)s) found
"""
FIELD_WEIGHTS = np.array([TITLE, KEYWORDS, VENUE])


class Batch(NamedTuple):
    postings: NDArray[np.void]
    columns: list[int]
    weights: NDArray[np.float64] | float

    def without(self, pairs: NDArray[np.int_]) -> "Batch":
        kept = ~np.isin(self.postings["pair"], pairs)
        return Batch(self.postings[kept], self.columns, np.broadcast_to(self.weights, kept.shape)[kept])


def find_mentions(study: Study, query: Query, area: str = "") -> tuple[Mentions, bool]:
    """A column for each unit of the query and a last one for the whole as a phrase; and whether some were left out."""
    last = len(query.units)
    whole = tuple(query.terms)
    found = []
    with _reading(study, area) as read:
        for column, unit in enumerate(query.units if last == 1 else [*query.units, whole]):
            postings = read(Heading, phrase(unit) + query.unless, phrase(unit, "A"), phrase(unit, "B"))
            found.append(Batch(postings, [0, 1] if last == 1 else [column], FIELD_WEIGHTS[postings["test"]]))
        texts = read(FullText, query.every_unit, phrase(whole), limit=MAX_ABSTRACTS + 1)
        if query.excluded:
            ruled_out = read(FullText, f"({_any(query.units)}) & ({_any(query.excluded)})")["pair"]
            found = [batch.without(ruled_out) for batch in found]
    if len(texts) <= MAX_ABSTRACTS or len(found[-1].postings) < ENOUGH_HEADINGS:
        found += [Batch(texts, list(range(last)), ABSTRACT), Batch(texts[texts["test"] == 0], [last], ABSTRACT)]
    return _join(found, last + 1), len(texts) > MAX_ABSTRACTS


def _any(units: Sequence[Unit]) -> str:
    return " | ".join(map(phrase, units))


def find_terms(study: Study, words: Sequence[str], rare: set[str], area: str = "") -> Mentions:
    """A column for each word. The rare ones are looked for in abstracts too."""
    found = []
    with _reading(study, area) as read:
        for column, word in enumerate(words):
            postings = read(Heading, phrase([word]), phrase([word], "A"), phrase([word], "B"))
            found.append(Batch(postings, [column], FIELD_WEIGHTS[postings["test"]]))
            if word in rare:
                found.append(Batch(read(FullText, phrase([word]), limit=MAX_ABSTRACTS), [column], ABSTRACT))
    return _join(found, len(words))


@contextmanager
def _reading(study: Study, area: str) -> Iterator[Callable[..., NDArray[np.void]]]:
    def read(
        table: type[PairRow], match: str, first: str | None = None, second: str | None = None, limit: int | None = None
    ) -> NDArray[np.void]:
        """The pairs that match, each with the number of the first further test that it passes."""
        tests = {"match": match, "first": first, "second": second}
        statement = POSTINGS.format(table=table._meta.db_table)
        cursor.execute(statement, {"study": study.id, "area": area, "limit": limit, **tests})
        return np.frombuffer(cursor.fetchone()[0] or b"", POSTING)

    with transaction.atomic(), connection.cursor() as cursor:
        # Given a LIMIT or a common word, the planner would rather test every vector, or start helper processes.
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL max_parallel_workers_per_gather = 0")
        yield read


def _join(found: list[Batch], columns: int) -> Mentions:
    postings = np.concatenate([each.postings for each in found])
    pairs, first = np.unique(postings["pair"], return_index=True)
    weights = np.zeros((len(pairs), columns))
    for each in found:
        rows = np.searchsorted(pairs, each.postings["pair"])
        for column in each.columns:
            weights[rows, column] = np.maximum(weights[rows, column], each.weights)
    researchers, publications, years = (postings[name][first] for name in ("researcher", "publication", "year"))
    return Mentions(researchers.astype(int), publications.astype(int), years.astype(int), weights)
