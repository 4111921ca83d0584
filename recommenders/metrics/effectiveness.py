"""Effectiveness under trec_eval's conventions: the gain is the label itself, and a missing ranking scores 0."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import takewhile

import ir_measures
import numpy as np

Qrels = Mapping[str, Mapping[str, int]]
"""Each query's judged documents and their gains. Here a query is a researcher and a document is a tag."""
Run = Mapping[str, Sequence[str]]
"""Each query's documents, best first."""

MEASURES = {
    "nDCG@10": ir_measures.nDCG @ 10,
    "P@10": ir_measures.P @ 10,
    "MAP": ir_measures.AP,
    "condensed nDCG@10": ir_measures.nDCG(judged_only=True) @ 10,
}


def score_run(qrels: Qrels, run: Run, measures: Iterable[str] = MEASURES) -> dict[str, np.ndarray]:
    """Each measure's value for each query, in the order of `qrels`."""
    values = {name: np.zeros(len(qrels)) for name in measures}
    scores = {query: dict(zip(run[query], _falling(len(run[query])), strict=True)) for query in qrels if run.get(query)}
    if not scores:
        return values
    places = {query: place for place, query in enumerate(qrels)}
    judged = {query: dict(qrels[query]) for query in scores}
    # ir-measures hands back the very measure objects that it was given, and hashing one is slow.
    columns = {id(MEASURES[name]): column for name, column in values.items()}
    for metric in ir_measures.iter_calc([MEASURES[name] for name in values], judged, scores):
        columns[id(metric.measure)][places[metric.query_id]] = metric.value
    return values


def _falling(count: int) -> list[float]:
    return np.arange(count, 0, -1, dtype=float).tolist()


def discounts(depth: int) -> np.ndarray:
    return 1 / np.log2(np.arange(depth) + 2)


def score_depths(qrels: Qrels, run: Run, depth: int) -> tuple[np.ndarray, np.ndarray]:
    """nDCG@k and Judged@k for every k up to `depth`, a row for each query of `qrels`.

    These are ir-measures' values, from one cumulative sum where it would make an object for every cell.
    """
    gains = np.full((len(qrels), depth), -1.0)
    ideal = np.zeros((len(qrels), depth))
    lengths = np.zeros((len(qrels), 1))
    for row, (query, judged) in enumerate(qrels.items()):
        ranked = run.get(query, ())[:depth]
        best = sorted(judged.values(), reverse=True)[:depth]
        gains[row, : len(ranked)] = [judged.get(document, -1) for document in ranked]
        ideal[row, : len(best)] = best
        lengths[row] = len(ranked)
    found, possible = ((each.clip(min=0) * discounts(depth)).cumsum(axis=1) for each in (gains, ideal))
    seen = np.minimum(lengths, np.arange(1, depth + 1))
    return share(found, possible), share((gains >= 0).cumsum(axis=1), seen)


def share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """`part / whole`, and 0 where the whole is 0."""
    return np.divide(part, whole, out=np.zeros(np.broadcast_shapes(part.shape, whole.shape)), where=whole != 0)


def find_unique(rankings: Mapping[str, Sequence[str]], pool: Container[str]) -> dict[str, set[str]]:
    """The pooled documents that each ranking alone reaches, when each is read down to its first unpooled one."""
    reached = {name: set(takewhile(pool.__contains__, ranked)) for name, ranked in rankings.items()}
    counts = Counter(document for each in reached.values() for document in each)
    return {name: {document for document in each if counts[document] == 1} for name, each in reached.items()}


def leave_out(qrels: Qrels, documents: Mapping[str, set[str]]) -> dict[str, dict[str, int]]:
    """The qrels as they would be had these documents never been judged."""
    return {
        query: {document: gain for document, gain in judged.items() if document not in documents.get(query, ())}
        for query, judged in qrels.items()
    }
