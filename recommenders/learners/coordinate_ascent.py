"""Coordinate Ascent: a line search on nDCG itself, one weight at a time (Metzler and Croft, 2007)."""

from collections.abc import Iterator

import numpy as np

from recommenders.learning.lists import Lists
from recommenders.learning.models import Linear, choose_best

RESTARTS = 3
PASSES = 10
TOLERANCE = 0.001
STEPS = [sign * 0.005 * 2**power for power in range(9) for sign in (1, -1)]


def train(training: Lists, validation: Lists, seed: int) -> Linear:
    lists, random = training.with_preferences(), np.random.default_rng(seed)
    return choose_best((model for _ in range(RESTARTS) for model in ascend(lists, random)), validation)


def ascend(lists: Lists, random: np.random.Generator) -> Iterator[Linear]:
    """The model after each pass over the features, from equal weights and in a random order."""
    columns = np.ascontiguousarray(((lists.features - lists.features.min(axis=0)) / lists.spans).T, np.float32)
    weights = np.full(len(columns), 1 / len(columns), np.float32)
    best = lists.ndcg(weights @ columns).mean()
    for _ in range(PASSES):
        before = best
        for feature in random.permutation(len(columns)):
            scores = weights @ columns
            steps = [*STEPS, -weights[feature]] if np.delete(weights, feature).any() else STEPS
            ndcgs = [lists.ndcg(scores + step * columns[feature]).mean() for step in steps]
            if max(ndcgs) > best:
                best = max(ndcgs)
                weights[feature] += steps[np.argmax(ndcgs)]
                weights /= abs(weights).sum()
        yield Linear((weights / lists.spans).tolist())
        if best - before < TOLERANCE:
            return
