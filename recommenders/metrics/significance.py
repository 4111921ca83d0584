"""Means with 95% intervals, and paired t-tests under Holm's correction.

Values are per researcher, and NaN stands for one on whom a ranking must not be scored.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

ALPHA = 0.05
ENOUGH = 30
"""With fewer researchers than this, no difference is called significant."""


class Estimate(NamedTuple):
    n: int
    mean: float | None
    margin: float | None
    """Half the width of the 95% interval."""


class Comparison(NamedTuple):
    first: str
    second: str
    difference: Estimate
    p: float
    corrected_p: float

    @property
    def significant(self) -> bool:
        return self.difference.n >= ENOUGH and self.corrected_p < ALPHA

    @property
    def winner(self) -> str | None:
        return (self.first if (self.difference.mean or 0) > 0 else self.second) if self.significant else None


def estimate(values: np.ndarray) -> Estimate:
    values = values[~np.isnan(values)]
    n = len(values)
    if n < 2:
        return Estimate(n, float(values[0]) if n else None, None)
    return Estimate(n, float(values.mean()), float(stdtrit(n - 1, 1 - ALPHA / 2) * values.std(ddof=1) / n**0.5))


def paired_p(differences: np.ndarray) -> float:
    """The two-sided p-value of Student's paired test."""
    differences = differences[~np.isnan(differences)]
    n = len(differences)
    if n < 2 or np.allclose(differences, 0, atol=1e-12):
        return 1.0
    error = differences.std(ddof=1) / n**0.5
    return float(2 * stdtr(n - 1, -abs(differences.mean()) / error)) if error else 0.0


def holm(ps: Sequence[float]) -> list[float]:
    order = np.argsort(ps, kind="stable")
    corrected = np.empty(len(ps))
    corrected[order] = np.maximum.accumulate(np.asarray(ps)[order] * np.arange(len(ps), 0, -1))
    return corrected.clip(max=1).tolist()


def compare(values: Mapping[str, np.ndarray], pairs: Sequence[tuple[str, str]] | None = None) -> list[Comparison]:
    """Test the pairs, by default all of them, as one family. A pair with no researcher in common is left out."""
    differences = {(a, b): values[a] - values[b] for a, b in (combinations(values, 2) if pairs is None else pairs)}
    differences = {pair: each for pair, each in differences.items() if not np.isnan(each).all()}
    ps = [paired_p(each) for each in differences.values()]
    return [
        Comparison(a, b, estimate(each), p, corrected)
        for ((a, b), each), p, corrected in zip(differences.items(), ps, holm(ps), strict=True)
    ]


def find_leaders(names: Sequence[str], comparisons: Sequence[Comparison]) -> list[str]:
    """Those that no other beats significantly."""
    beaten = {c.second if c.winner == c.first else c.first for c in comparisons if c.winner}
    return [name for name in names if name not in beaten]
