"""The thesis's protocol (section 4.5): five folds by researcher, information gain, and the removal of features."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256

import numpy as np

from recommenders.learners import FOLDS, train
from recommenders.learning.lists import Lists
from recommenders.learning.models import Model

GAIN_BINS = 10


def assign_folds(queries: Sequence[str], seed: int = 0) -> np.ndarray:
    """Each query's fold, from 0. Folds are as equal as can be, and do not depend on the queries' order."""
    keys = [sha256(f"{seed} {query}".encode()).hexdigest() for query in queries]
    return np.argsort(keys).argsort() % FOLDS


def train_fold(learner: str, lists: Lists, folds: np.ndarray, test: int | None, seed: int = 0) -> Model:
    """Train without the fold `test`, validating on the next. With no test fold, this is the model to keep."""
    validating = folds == (0 if test is None else (test + 1) % FOLDS)
    return train(learner, lists.select(~validating & (folds != test)), lists.select(validating), seed)


def score_fold(learner: str, lists: Lists, folds: np.ndarray, test: int, seed: int = 0) -> np.ndarray:
    """nDCG@10 for each list of the fold `test`, from a model that has seen none of them."""
    held_out = lists.select(folds == test)
    scores = train_fold(learner, lists, folds, test, seed).score(held_out.features)
    return held_out.evaluate(scores, ["nDCG@10"])["nDCG@10"]


def score_alone(lists: Lists, candidates: Sequence[Iterable[str]], run: Mapping[str, Sequence[str]]) -> np.ndarray:
    """Each list's nDCG@10 when one recommender orders the learners' candidates, those that it did not rank last.

    It goes by rank and not by the feature, so that the recommender keeps its own way of breaking ties.
    """
    scores: list[float] = []
    for query, tags in zip(lists.queries, candidates, strict=True):
        ranks = {tag: 1 / rank for rank, tag in enumerate(run.get(query, ()), 1)}
        scores += [ranks.get(tag, 0) for tag in tags]
    return lists.evaluate(np.array(scores), ["nDCG@10"])["nDCG@10"]


def join_folds(folds: np.ndarray, parts: Sequence[Sequence[float] | np.ndarray]) -> np.ndarray:
    """The folds' figures, back in the order of the lists."""
    values = np.empty(len(folds))
    values[np.argsort(folds, kind="stable")] = np.concatenate(parts)
    return values


def cross_validate(learner: str, lists: Lists, seed: int = 0) -> np.ndarray:
    """Each list's nDCG@10 when it was held out."""
    if len(lists.queries) < FOLDS:
        raise ValueError(f"{FOLDS} folds need at least {FOLDS} lists.")
    folds = assign_folds(lists.queries, seed)
    return join_folds(folds, [score_fold(learner, lists, folds, test, seed) for test in range(FOLDS)])


def information_gain(lists: Lists) -> list[float]:
    """The bits that each feature tells about the label (Yang and Pedersen, 1997).

    A feature's values fall into a bin for 0, which means "not ranked", and the deciles of the rest.
    """
    gains = []
    for values in lists.features.T:
        ranked = values[values != 0]
        edges = np.quantile(ranked, np.arange(1, GAIN_BINS) / GAIN_BINS) if ranked.size else ranked
        bins = np.where(values == 0, GAIN_BINS, edges.searchsorted(values))
        joint = bins * (lists.labels.max() + 1) + lists.labels
        gains.append(max(0.0, _entropy(lists.labels) + _entropy(bins) - _entropy(joint)))
    return gains


def _entropy(classes: np.ndarray) -> float:
    shares = np.unique_counts(classes).counts / len(classes)
    return float(-(shares @ np.log2(shares)))


def plan_removal(gains: Sequence[float]) -> list[tuple[int, list[int]]]:
    """Step by step, the least informative feature still there and the features left without it."""
    order = np.argsort(gains, kind="stable").tolist()
    return [(feature, sorted(order[step + 1 :])) for step, feature in enumerate(order[:-1])]
