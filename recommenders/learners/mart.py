"""MART: gradient-boosted regression trees on the labels (Friedman, 2001), from scikit-learn."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingRegressor

from recommenders.learning.lists import Lists
from recommenders.learning.models import Tree, Trees


def train(training: Lists, validation: Lists, seed: int) -> Trees:
    booster = HistGradientBoostingRegressor(
        learning_rate=0.05,
        max_iter=300,
        max_leaf_nodes=10,
        min_samples_leaf=min(20, max(1, len(training.labels) // 20)),
        early_stopping=True,
        n_iter_no_change=30,
        random_state=seed,
    )
    booster.fit(training.features, training.labels, X_val=validation.features, y_val=validation.labels)
    return export(booster).best_prefix(validation)


def export(booster: HistGradientBoostingRegressor) -> Trees:
    """The booster's trees, without the constant that it starts from. It has no public way to give them."""
    return Trees([_export_node(predictor.nodes, 0) for (predictor,) in booster._predictors])


def _export_node(nodes: np.ndarray, place: int) -> Tree:
    node = nodes[place]
    if node["is_leaf"]:
        return float(node["value"])
    children = [_export_node(nodes, node[side]) for side in ("left", "right")]
    return [int(node["feature_idx"]), float(node["num_threshold"]), *children]
