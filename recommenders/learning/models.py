"""What a learner produces: a scoring function made of plain numbers, which needs only NumPy to run."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from recommenders.learning.lists import Lists

FORMAT = 1
MAX_LEAVES = 64

Tree = float | list[Any]
"""A leaf's value, or `[feature, threshold, tree for values up to the threshold, tree for the rest]`."""


@dataclass(frozen=True)
class Linear:
    weights: list[float]

    def score(self, features: np.ndarray) -> np.ndarray:
        return features @ np.array(self.weights)


@dataclass(frozen=True)
class Network:
    """One hidden layer of tanh units and a linear output."""

    hidden: list[list[float]]
    biases: list[float]
    output: list[float]

    def score(self, features: np.ndarray) -> np.ndarray:
        return np.tanh(features @ np.array(self.hidden) + self.biases) @ np.array(self.output)


@dataclass(frozen=True)
class Trees:
    """A sum of regression trees.

    They are scored as in QuickScorer (Lucchese et al., 2015). A tree's leaves are the bits of a word, and a split
    that a row fails clears the leaves on its left. The row's leaf is the first one left.
    """

    trees: list[Tree]

    def score(self, features: np.ndarray) -> np.ndarray:
        return np.concatenate([np.zeros(0), *(values.sum(axis=1) for values in self._find_leaves(features))])

    def best_prefix(self, validation: Lists) -> "Trees":
        """The first so many trees that rank `validation` best."""
        stages = np.concatenate([v.cumsum(axis=1, dtype=np.float32) for v in self._find_leaves(validation.features)])
        return Trees(self.trees[: int(np.argmax([validation.ndcg(stage).mean() for stage in stages.T])) + 1])

    def _find_leaves(self, features: np.ndarray) -> Iterator[np.ndarray]:
        leaves, tables = self._tables
        offsets = np.arange(len(leaves)) * MAX_LEAVES - 1
        for start in range(0, len(features), 256):
            rows = features[start : start + 256]
            left = np.full((len(rows), len(leaves)), ~np.uint64(0))
            for feature, (thresholds, masks) in tables.items():
                left &= masks[thresholds.searchsorted(rows[:, feature])]
            yield leaves.take(np.bitwise_count(left ^ (left - np.uint64(1))) + offsets)

    @cached_property
    def _tables(self) -> tuple[np.ndarray, dict[int, tuple[np.ndarray, np.ndarray]]]:
        """The leaves' values and, by feature, its thresholds with the leaves that a value above so many may reach."""
        leaves = np.zeros((len(self.trees), MAX_LEAVES))
        splits: dict[int, list[tuple[float, int, int]]] = {}

        def walk(node: Tree, tree: int, first: int) -> int:
            if not isinstance(node, list):
                leaves[tree, first] = node
                return first + 1
            feature, threshold, low, high = node
            middle = walk(low, tree, first)
            splits.setdefault(feature, []).append((threshold, tree, (1 << middle) - (1 << first)))
            return walk(high, tree, middle)

        for tree, root in enumerate(self.trees):
            walk(root, tree, 0)
        tables = {}
        for feature, each in splits.items():
            thresholds, trees, cleared = zip(*sorted(each), strict=True)
            masks = np.zeros((len(each) + 1, len(leaves)), np.uint64)
            masks[np.arange(len(each)) + 1, trees] = np.array(cleared, np.uint64)
            tables[feature] = np.array(thresholds), ~np.bitwise_or.accumulate(masks)
        return leaves, tables


Model = Linear | Network | Trees
KINDS: dict[str, type[Model]] = {"linear": Linear, "network": Network, "trees": Trees}
M = TypeVar("M", bound=Model)


def choose_best(models: Iterable[M], validation: Lists, patience: int | None = None) -> M:
    """The model that ranks `validation` best. With `patience`, stop looking after so many that are no better."""
    best, best_ndcg, waited = None, -1.0, 0
    for model in models:
        ndcg = validation.ndcg(model.score(validation.features)).mean()
        best, best_ndcg, waited = (model, ndcg, 0) if ndcg > best_ndcg else (best, best_ndcg, waited + 1)
        if waited == patience:
            break
    assert best is not None
    return best


def dump_model(model: Model) -> dict[str, Any]:
    """The model as data that JSON can hold."""
    return {
        "format": FORMAT,
        "kind": next(name for name, kind in KINDS.items() if type(model) is kind),
        **asdict(model),
    }


def load_model(data: dict[str, Any]) -> Model:
    numbers = dict(data)
    if (version := numbers.pop("format", None)) != FORMAT:
        raise ValueError(f"This model is in format {version}, and this release of Perito reads format {FORMAT}.")
    return KINDS[numbers.pop("kind")](**numbers)
