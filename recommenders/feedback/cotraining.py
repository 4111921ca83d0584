"""C-SEARCH: Soares, Prati and Monard, "Utilizando Co-Training para Realimentação de Relevância na WEB".

Naive Bayes is trained on the titles and on the descriptions. A result is labelled when both classifiers are
confident of the same class, and both are trained again, until there is no such result.
"""

import numpy as np
from numpy.typing import NDArray

from recommenders.embeddings import Vectors
from recommenders.feedback.results import Marks, Matrix, ResultList, Scores

# The paper asks for "a high degree of confidence" and gives no figure.
CONFIDENCE = 0.9

Labels = NDArray[np.int_]  # 1 relevant, -1 irrelevant, 0 unlabelled


def by_product(results: ResultList, marks: Marks, _vectors: Vectors | None = None) -> Scores:
    """The paper's Rank 1, as a logarithm: the product of the two views' confidences in "relevant"."""
    return -np.logaddexp(0, -cotrain(results, marks)[0]).sum(axis=0)


def by_ranks(results: ResultList, marks: Marks, _vectors: Vectors | None = None) -> Scores:
    """The paper's Rank 2, negated: the sum of a result's ranks in the two views. Equals share their mean rank."""
    odds = np.round(cotrain(results, marks)[0], 9)
    above = (odds[:, None, :] > odds[:, :, None]).sum(axis=2)
    level = (odds[:, None, :] == odds[:, :, None]).sum(axis=2)
    return -(above + (level + 1) / 2).sum(axis=0)


def cotrain(results: ResultList, marks: Marks) -> tuple[Matrix, Labels]:
    """The final log-odds of "relevant", a row a view, and the labels that they were trained on."""
    labels = np.zeros(len(results), dtype=int)
    labels[marks.relevant], labels[marks.irrelevant] = 1, -1
    threshold = np.log(CONFIDENCE / (1 - CONFIDENCE))
    while True:
        odds = np.array([log_odds(view.counts, labels) for view in results.views])
        agreed = (odds >= threshold).all(axis=0).astype(int) - (odds <= -threshold).all(axis=0)
        if not agreed[labels == 0].any():
            return odds, labels
        labels = np.where(labels == 0, agreed, labels)


def log_odds(counts: Matrix, labels: Labels) -> Scores:
    """Multinomial Naive Bayes with Laplace's smoothing.

    The classes are taken as equally likely: how many of each a user marked says nothing of how common they are.
    """
    relevant, irrelevant = (counts[labels == label].sum(axis=0) + 1 for label in (1, -1))
    return counts @ (np.log(relevant / relevant.sum()) - np.log(irrelevant / irrelevant.sum()))
