"""AdaRank: boosting of single features on a distribution over queries (Xu and Li, 2007)."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from recommenders.learning.lists import Lists
from recommenders.learning.models import Linear, choose_best

ROUNDS = 40


def train(training: Lists, validation: Lists, seed: int) -> Linear:
    return choose_best(islice(boost(training.with_preferences()), ROUNDS), validation)


def boost(lists: Lists) -> Iterator[Linear]:
    """The model after each round.

    The paper takes the feature that does best on the weighted queries. One strong feature can capture that choice for
    good, since taking it again changes no ranking and so no query's weight. Here, much as in RankLib, a feature that
    would not improve the model gives way to the next best; if none would, the paper's choice stands.
    """
    alone = np.array([lists.ndcg(column) for column in lists.features.T])
    weights = np.zeros(len(alone))
    ndcg = np.zeros(len(lists.sizes))
    while True:
        merits = (alone @ np.exp(-ndcg) / np.exp(-ndcg).sum()).clip(max=1 - 1e-9)
        order = np.argsort(-merits, kind="stable")
        for feature in [*order, order[0]]:
            tried = weights.copy()
            tried[feature] += np.arctanh(merits[feature]) / lists.spans[feature]
            reached = lists.ndcg(lists.features @ tried)
            if reached.mean() > ndcg.mean() + 1e-9:
                break
        weights, ndcg = tried, reached
        yield Linear(weights.tolist())
