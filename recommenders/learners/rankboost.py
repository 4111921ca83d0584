"""RankBoost: boosting of feature thresholds on a distribution over pairs (Freund, Iyer, Schapire and Singer, 2003)."""

import numpy as np
from scipy.sparse import csr_array

from recommenders.learning.lists import Lists
from recommenders.learning.models import Tree, Trees

ROUNDS = 300
THRESHOLDS = 32


def train(training: Lists, validation: Lists, seed: int) -> Trees:
    return boost(training.with_preferences(), ROUNDS).best_prefix(validation)


def boost(lists: Lists, rounds: int) -> Trees:
    count, width = lists.features.shape
    thresholds = np.array([_choose_thresholds(column) for column in lists.features.T])
    bins = np.column_stack(
        [cuts.searchsorted(column) for cuts, column in zip(thresholds, lists.features.T, strict=True)]
    )
    cells = (bins + np.arange(width) * (THRESHOLDS + 1)).ravel()
    shape = (width * (THRESHOLDS + 1), count)
    members = csr_array((np.ones(cells.size), (cells, np.repeat(np.arange(count), width))), shape=shape)
    scores = np.zeros(count)
    stumps: list[Tree] = []
    for _ in range(rounds):
        # Potentials sum to 0, so those above a threshold sum to minus those up to it. That sum is the paper's r.
        r = -(members @ potentials(lists, scores)).reshape(width, -1).cumsum(axis=1)[:, :-1]
        feature, cut = np.unravel_index(abs(r).argmax(), r.shape)
        alpha = float(np.arctanh(r[feature, cut].clip(-0.999, 0.999)))
        scores += alpha * (bins[:, feature] > cut)
        stumps.append([int(feature), float(thresholds[feature, cut]), 0.0, alpha])
        if abs(r[feature, cut]) > 0.999 or np.ptp(scores) > 200:  # the pairs are in order, and more would overflow
            break
    return Trees(stumps)


def _choose_thresholds(values: np.ndarray) -> np.ndarray:
    return np.quantile(np.unique(values), np.arange(THRESHOLDS) / THRESHOLDS, method="lower")


def potentials(lists: Lists, scores: np.ndarray) -> np.ndarray:
    """The weight of the pairs that a row should win, less that of the pairs it should lose.

    A pair weighs `exp(worse) * exp(-better)`, so sums by list and label stand in for the pairs themselves.
    """
    levels = int(lists.labels.max()) + 1
    cells = lists.owners * levels + lists.labels
    up, down = np.exp(scores - scores.mean()), np.exp(scores.mean() - scores)
    ups, downs = (np.bincount(cells, each, len(lists.sizes) * levels).reshape(-1, levels) for each in (up, down))
    lower = np.tri(levels, k=-1)
    wins, losses = down * (ups @ lower.T).take(cells), up * (downs @ lower).take(cells)
    return (wins - losses) / wins.sum()
