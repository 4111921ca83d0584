"""Relevance feedback: reorder a list of results after a user has marked a few as relevant or not."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recommenders.embeddings import Vectors
from recommenders.feedback import cotraining, propagation
from recommenders.feedback.results import Marks, Result, ResultList, Scores

__all__ = ["DEFAULT", "METHODS", "WITHOUT_MODEL", "WORDS_ONLY", "Marks", "Method", "Result", "ResultList", "rerank"]


@dataclass(frozen=True)
class Method:
    label: str
    score: Callable[[ResultList, Marks, Vectors | None], Scores]
    embeds: bool = False
    needs_both_marks: bool = False


DEFAULT = "propagation"
WORDS_ONLY = "propagation-words"
WITHOUT_MODEL = "The embedding model could not be had, so results are compared by their words alone."
METHODS = {
    DEFAULT: Method("Propagation over words and meaning", propagation.score, embeds=True),
    WORDS_ONLY: Method("Propagation over words alone", propagation.score),
    "cotrain-product": Method("Co-training, product of confidences", cotraining.by_product, needs_both_marks=True),
    "cotrain-ranks": Method("Co-training, sum of ranks", cotraining.by_ranks, needs_both_marks=True),
}


def rerank(results: ResultList, marks: Marks, method: str = DEFAULT, vectors: Vectors | None = None) -> list[int]:
    """Positions in their new order: those marked relevant, then the unmarked, then those marked irrelevant.

    `vectors` are the embeddings of `results.texts`; without them the default works on words alone. Ties, and lists
    whose marks are too few for the method, keep the engine's order.
    """
    chosen = METHODS[method]
    enough = all if chosen.needs_both_marks else any
    marked = {*marks.relevant, *marks.irrelevant}
    unmarked = [position for position in range(len(results)) if position not in marked]
    if unmarked and enough((marks.relevant, marks.irrelevant)):
        # Rounded, so that results with the same text tie exactly.
        scores = np.round(chosen.score(results, marks, vectors if chosen.embeds else None), 9)
        unmarked.sort(key=lambda position: -scores[position])
    return [*sorted(marks.relevant), *unmarked, *sorted(marks.irrelevant)]
