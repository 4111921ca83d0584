"""Random Forests: the mean of regression trees on random samples and features (Breiman, 2001), from scikit-learn."""

from typing import Any

from sklearn.ensemble import RandomForestRegressor

from recommenders.learning.lists import Lists
from recommenders.learning.models import MAX_LEAVES, Tree, Trees, choose_best

TREES = 100
SAMPLE = 15_000
"""The most rows that one tree draws; trees this small gain nothing from more."""


def train(training: Lists, validation: Lists, seed: int) -> Trees:
    forests = (
        RandomForestRegressor(
            TREES,
            max_features=0.3,
            max_leaf_nodes=leaves,
            max_samples=min(SAMPLE, len(training.labels)),
            min_samples_leaf=min(10, max(1, len(training.labels) // 40)),
            random_state=seed,
        ).fit(training.features, training.labels)
        for leaves in (MAX_LEAVES // 4, MAX_LEAVES)
    )
    return choose_best(map(export, forests), validation)


def export(forest: RandomForestRegressor) -> Trees:
    return Trees([_export_node(each.tree_, 0, 1 / len(forest.estimators_)) for each in forest.estimators_])


def _export_node(tree: Any, node: int, weight: float) -> Tree:
    if tree.children_left[node] < 0:
        return float(tree.value[node, 0, 0] * weight)
    children = [_export_node(tree, side[node], weight) for side in (tree.children_left, tree.children_right)]
    return [int(tree.feature[node]), float(tree.threshold[node]), *children]
