"""Recommenders' scores as features, and a trained model as a recommender over them."""

from collections.abc import Mapping, Sequence

import numpy as np

from recommenders.learning.models import Model

Rankings = Mapping[str, tuple[Sequence[str], Sequence[float]]]
"""One researcher's tags and their scores, best first, by recommender."""


def build_features(rankings: Rankings, recommenders: Sequence[str], tags: Sequence[str]) -> np.ndarray:
    """A row for each tag: each recommender's score over its top score, or 0 where it did not rank the tag."""
    rows = {tag: row for row, tag in enumerate(tags)}
    # The spare last row takes the scores of tags that were not asked for.
    features = np.zeros((len(tags) + 1, len(recommenders)), np.float32)
    for column, recommender in enumerate(recommenders):
        ranked, scores = rankings.get(recommender, ((), ()))
        if top := max(map(abs, scores), default=0):
            features[[rows.get(tag, -1) for tag in ranked], column] = np.divide(scores, top)
    return features[:-1]


def rank_with_model(
    model: Model, recommenders: Sequence[str], rankings: Rankings, depth: int
) -> tuple[list[str], list[float]]:
    """The model's best among all the tags that its recommenders ranked. Ties go to the higher sum of features."""
    tags = sorted({tag for name in recommenders if name in rankings for tag in rankings[name][0]})
    features = build_features(rankings, recommenders, tags)
    scores = model.score(features)
    best = np.lexsort((-features.sum(axis=1), -scores))[:depth]
    return [tags[row] for row in best], scores[best].tolist()
