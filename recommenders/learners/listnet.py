"""ListNet: a linear network trained on the cross-entropy of top-one probabilities (Cao et al., 2007)."""

import numpy as np
from scipy.special import softmax

from recommenders.learning.descent import descend
from recommenders.learning.lists import Lists
from recommenders.learning.models import Model


def train(training: Lists, validation: Lists, seed: int) -> Model:
    return descend(gradient, 0, training, validation, seed)


def gradient(scores: np.ndarray, labels: np.ndarray, real: np.ndarray) -> np.ndarray:
    predicted, wanted = (softmax(np.where(real, values, -np.inf), axis=1) for values in (scores, labels))
    return predicted - wanted
