"""Gradient descent on a neural scorer, for the learners that differ only in their loss."""

from collections.abc import Callable, Iterator

import numpy as np

from recommenders.learning.lists import Block, Lists
from recommenders.learning.models import Linear, Model, Network, choose_best

Gradient = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""From padded scores, labels and a mask of the real cells, a row for each list, to the loss's slope at each score."""

EPOCHS = 100
PATIENCE = 15
RATE = 0.003
LISTS_A_STEP = 16
PAIRS_A_STEP = 2_000_000


def descend(gradient: Gradient, units: int, training: Lists, validation: Lists, seed: int) -> Model:
    """Train a network with so many hidden units, or with none a linear one, and keep its best epoch."""
    epochs = _run_epochs(gradient, units, training.with_preferences(), np.random.default_rng(seed))
    return choose_best(epochs, validation, PATIENCE)


def _run_epochs(gradient: Gradient, units: int, lists: Lists, random: np.random.Generator) -> Iterator[Model]:
    centre, spread = lists.features.mean(axis=0, dtype=float), lists.features.std(axis=0, dtype=float)
    spread[np.ptp(lists.features, axis=0) == 0] = np.inf
    inputs = ((lists.features - centre) / spread).astype(np.float32)
    width = inputs.shape[1]
    shapes = [(width, units), (units,), (units,)] if units else [(width,)]
    weights = [random.normal(0, 0.1 / shape[0] ** 0.5, shape).astype(np.float32) for shape in shapes]
    adam = _Adam(weights)
    for _ in range(EPOCHS):
        for block, chosen in _draw_batches(lists, random):
            labels, real = block.labels[chosen], block.real[chosen]
            adam.step(backpropagate(gradient, weights, inputs[block.rows[chosen]], labels, real))
        if units:
            hidden = weights[0] / spread[:, None]
            yield Network(hidden.tolist(), (weights[1] - centre @ hidden).tolist(), weights[2].tolist())
        else:
            yield Linear((weights[0] / spread).tolist())


def backpropagate(
    gradient: Gradient, weights: list[np.ndarray], inputs: np.ndarray, labels: np.ndarray, real: np.ndarray
) -> list[np.ndarray]:
    """The loss's slope at each weight."""
    inputs = inputs.reshape(labels.size, -1)
    last = np.tanh(inputs @ weights[0] + weights[1]) if len(weights) > 1 else inputs
    slopes = gradient((last @ weights[-1]).reshape(labels.shape), labels, real).ravel().astype(inputs.dtype)
    if len(weights) == 1:
        return [slopes @ last]
    inner = np.outer(slopes, weights[-1]) * (1 - last**2)
    return [inputs.T @ inner, inner.sum(axis=0), slopes @ last]


def _draw_batches(lists: Lists, random: np.random.Generator) -> list[tuple[Block, np.ndarray]]:
    batches = []
    for block in lists.blocks:
        count, length = block.rows.shape
        # A small study takes smaller batches, so that an epoch still makes some progress.
        size = max(1, min(LISTS_A_STEP, PAIRS_A_STEP // length**2, len(lists.queries) // 20))
        batches += [(block, chosen) for chosen in np.array_split(random.permutation(count), -(-count // size))]
    return [batches[place] for place in random.permutation(len(batches))]


class _Adam:
    """Kingma and Ba's update (2015), applied in place."""

    def __init__(self, weights: list[np.ndarray]) -> None:
        self.state = [(each, np.zeros_like(each), np.zeros_like(each)) for each in weights]
        self.steps = 0

    def step(self, slopes: list[np.ndarray]) -> None:
        self.steps += 1
        rate = RATE * (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for (weights, mean, square), slope in zip(self.state, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-8)
