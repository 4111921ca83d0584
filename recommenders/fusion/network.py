"""The model: one hidden layer beside a linear term. `benchmarks/train_perito.py` remakes its weights."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

WEIGHTS = Path(__file__).with_name("weights.json")


class Network(NamedTuple):
    features: list[str]
    linear: np.ndarray  # a weight for each feature
    inputs: np.ndarray  # a row for each feature, a column for each hidden unit
    biases: np.ndarray
    outputs: np.ndarray

    def score(self, features: np.ndarray) -> np.ndarray:
        """Log odds, up to a constant for each researcher, that they would name the tag as an interest."""
        return np.maximum(features @ self.inputs + self.biases, 0) @ self.outputs + features @ self.linear


@cache
def shipped_network() -> Network:
    stored = orjson.loads(WEIGHTS.read_bytes())
    rows = np.array(list(stored["features"].values()))
    return Network(
        list(stored["features"]), rows[:, 0], rows[:, 1:], *map(np.array, (stored["biases"], stored["outputs"]))
    )
