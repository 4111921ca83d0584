"""LambdaRank: RankNet with each pair weighted by what swapping it does to nDCG (Burges, Ragno and Le, 2007)."""

import numpy as np

from recommenders.learners import ranknet
from recommenders.learning.descent import descend
from recommenders.learning.lists import CUTOFF, Lists
from recommenders.learning.models import Model
from recommenders.metrics.effectiveness import discounts


def train(training: Lists, validation: Lists, seed: int) -> Model:
    return descend(gradient, ranknet.UNITS, training, validation, seed)


def gradient(scores: np.ndarray, labels: np.ndarray, real: np.ndarray) -> np.ndarray:
    return ranknet.gradient(scores, labels, real, swap_changes(scores, labels, real))


def swap_changes(scores: np.ndarray, labels: np.ndarray, real: np.ndarray) -> np.ndarray:
    """For each pair of each list, how far nDCG@10 moves if the two change places."""
    by_rank = discounts(scores.shape[1]).astype(np.float32)
    by_rank[CUTOFF:] = 0
    discount = by_rank[np.where(real, -scores, np.inf).argsort(kind="stable").argsort()]
    gains = (labels / (np.sort(labels)[:, ::-1] @ by_rank)[:, None]).astype(np.float32)
    return abs((gains[:, :, None] - gains[:, None, :]) * (discount[:, :, None] - discount[:, None, :]))
