"""The default method: marks spread over a graph that joins each result to its nearest neighbours.

The spreading is that of Zhou, Bousquet, Lal, Weston and Schölkopf, "Learning with Local and Global Consistency"
(2004). Relevant results are alike, while irrelevant ones are each irrelevant in their own way, so relevant marks
lead and the others only correct. A kernel ridge regression on the same graph gives a second opinion.
"""

from dataclasses import dataclass

import numpy as np

from recommenders.embeddings import Vectors
from recommenders.feedback.results import Bag, Marks, Matrix, ResultList, Scores


@dataclass(frozen=True)
class Settings:
    """benchmarks/feedback.py cross-validates these by query."""

    neighbours: int = 10
    # How much of a mark is handed on at each step through the graph.
    reach: float = 0.8
    # The extra weight of a word that every relevant mark has.
    shared_words: float = 3
    # Against 1 for the relevant marks: the irrelevant marks, and likewise the results that were passed over.
    against: float = 0.25
    # The three best unmarked results, which stand in for the marks that the user did not make.
    presumed: float = 0.5
    # Against 1 for the spreading: the regression.
    regression: float = 1


SETTINGS = Settings()
PRESUMED_RESULTS = 3
# Kinship below this is noise, whose logarithm would otherwise swamp the rest.
KINSHIP_FLOOR = 0.03
CLOSE_KIN = 0.5
# How far the regression may miss a mark.
RIDGE = 0.3


def score(results: ResultList, marks: Marks, vectors: Vectors | None, settings: Settings = SETTINGS) -> Scores:
    similarity = _word_similarity(results.words, marks.relevant, settings.shared_words)
    if vectors is not None:
        # All results answer one query. Taking away their mean leaves what tells them apart.
        centred = vectors.astype(float) - vectors.mean(axis=0, dtype=float)
        similarity = (similarity + _cosines(centred @ centred.T)) / 2
    kinship = _kinship(similarity, settings)
    if not marks.relevant:
        # Nothing says what is wanted, so the engine's order stands, and only close kin of the marks sink.
        return np.where(kinship[:, marks.irrelevant].max(axis=1) > CLOSE_KIN, -1.0, 0.0)

    spread, fitted = _spread(kinship, marks, settings), _fit(kinship + similarity, marks)
    return spread / (spread.std() or 1) + settings.regression * fitted / (fitted.std() or 1)


def _spread(kinship: Matrix, marks: Marks, settings: Settings) -> Scores:
    # A sum of logarithms prefers a result that is near all relevant marks to one that is very near one of them.
    evidence = np.log1p(kinship / KINSHIP_FLOOR)
    scores = evidence[:, marks.relevant].mean(axis=1)
    if marks.irrelevant:
        # A mark among the relevant ones is probably careless, and counts for less.
        trust = 1 - kinship[np.ix_(marks.irrelevant, marks.relevant)].mean(axis=1)
        scores -= settings.against * (evidence[:, marks.irrelevant] * trust).mean(axis=1)
    if marks.passed:
        scores -= settings.against * evidence[:, marks.passed].mean(axis=1)
        scores[marks.passed] -= settings.against

    marked = {*marks.relevant, *marks.irrelevant}
    best = [position for position in np.argsort(-scores, kind="stable") if position not in marked]
    # A result that no relevant mark reaches cannot stand in for one.
    presumed = [p for p in best[:PRESUMED_RESULTS] if kinship[p, marks.relevant].max() > KINSHIP_FLOOR]
    if presumed:
        scores += settings.presumed * evidence[:, presumed].mean(axis=1)
    return scores


def _fit(kernel: Matrix, marks: Marks) -> Scores:
    """Fits 1 to the relevant marks and 0 to the others. A result that was passed over is half a mark."""
    known = [*marks.relevant, *marks.irrelevant, *marks.passed]
    slack = RIDGE * (1 + np.isin(known, marks.passed))
    targets = np.arange(len(known)) < len(marks.relevant)
    return kernel[:, known] @ np.linalg.solve(kernel[np.ix_(known, known)] + np.diag(slack), targets)


def _word_similarity(bag: Bag, relevant: list[int], boost: float) -> Matrix:
    """TF-IDF cosines, with more weight on the words that several relevant marks share."""
    present = bag.counts > 0
    texts = len(present)
    idf = 1 + np.log((1 + texts) / (1 + present.sum(axis=0)))
    shared = np.maximum(present[relevant].sum(axis=0) - 1, 0) / max(len(relevant) - 1, 1)
    weights = (present + np.log(np.maximum(bag.counts, 1))) * idf * np.sqrt(1 + boost * shared)
    private = np.array([np.square(1 + np.log(counts)).sum() for counts in bag.private])
    return _cosines(weights @ weights.T + np.diag(private * (1 + np.log((1 + texts) / 2)) ** 2))


def _kinship(similarity: Matrix, settings: Settings) -> Matrix:
    """From 0 to 1 for each pair: how far marks on the two would spread to the same results."""
    edges = np.round(np.maximum(similarity, 0), 9)
    np.fill_diagonal(edges, 0)
    weakest = np.sort(edges, axis=1)[:, [-min(settings.neighbours, len(edges))]]
    edges = np.where(edges >= weakest, edges, 0)
    edges += edges.T
    scale = np.sqrt(np.maximum(edges.sum(axis=1), 1e-12))
    spread = np.linalg.inv(np.eye(len(edges)) - settings.reach * edges / np.outer(scale, scale))
    return _cosines(spread @ spread)


def _cosines(products: Matrix) -> Matrix:
    lengths = np.sqrt(np.maximum(np.diag(products), 1e-12))
    return products / np.outer(lengths, lengths)
