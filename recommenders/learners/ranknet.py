"""RankNet: a network trained on the cross-entropy of each pair's order (Burges et al., 2005)."""

import numpy as np

from recommenders.learning.descent import descend
from recommenders.learning.lists import Lists
from recommenders.learning.models import Model

UNITS = 10


def train(training: Lists, validation: Lists, seed: int) -> Model:
    return descend(gradient, UNITS, training, validation, seed)


def gradient(scores: np.ndarray, labels: np.ndarray, real: np.ndarray, stakes: np.ndarray | float = 1) -> np.ndarray:
    """The slope of the sum of `stake * log(1 + exp(worse - better))` over the pairs whose labels differ."""
    preferred = (labels[:, :, None] > labels[:, None, :]) & real[:, None, :]
    # This is the logistic function, in a form that cannot overflow.
    wrong = 0.5 - 0.5 * np.tanh((scores[:, :, None] - scores[:, None, :]) / 2)
    pulls = wrong * preferred * stakes
    return pulls.sum(axis=1) - pulls.sum(axis=2)
