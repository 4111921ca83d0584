"""LambdaMART: boosted trees fitted to LambdaRank's gradients (Wu, Burges, Svore and Gao, 2010), from LightGBM."""

from typing import Any

from recommenders.learners import Unavailable
from recommenders.learning.lists import CUTOFF, MAX_LABEL, Lists
from recommenders.learning.models import Tree, Trees, choose_best

try:
    import lightgbm
except (ImportError, OSError) as error:
    raise Unavailable(
        "LambdaMART cannot be trained here, because LightGBM did not load. It needs the system's OpenMP library: "
        f"libgomp1 on Debian and Ubuntu, libgomp on Fedora, libomp from Homebrew on macOS. The cause was: {error}"
    ) from error


def train(training: Lists, validation: Lists, seed: int) -> Trees:
    training = training.with_preferences()
    boosters = (fit(training, leaves, seed) for leaves in (4, 10))
    return choose_best((export(booster).best_prefix(validation) for booster in boosters), validation)


def fit(training: Lists, leaves: int, seed: int) -> lightgbm.Booster:
    settings = {
        "objective": "lambdarank",
        "label_gain": list(range(MAX_LABEL + 1)),
        "lambdarank_truncation_level": CUTOFF + 3,
        "learning_rate": 0.05,
        "num_leaves": leaves,
        "min_data_in_leaf": min(20, max(1, len(training.labels) // 20)),
        "feature_pre_filter": False,
        "seed": seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    return lightgbm.train(settings, lightgbm.Dataset(training.features, training.labels, group=training.sizes), 150)


def export(booster: lightgbm.Booster) -> Trees:
    return Trees([_export_node(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]])


def _export_node(node: dict[str, Any]) -> Tree:
    if "leaf_value" in node:
        return float(node["leaf_value"])
    return [
        node["split_feature"],
        node["threshold"],
        _export_node(node["left_child"]),
        _export_node(node["right_child"]),
    ]
