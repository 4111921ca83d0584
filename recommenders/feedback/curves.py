"""The evaluation in the C-SEARCH paper: recall and precision after every ten results, and three criteria."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

STEP = 10
# The paper calls curves that lie close together neutral, by eye. Here that is this much precision, or less.
CLOSE = 0.05


@dataclass(frozen=True)
class Point:
    seen: int
    recall: float
    precision: float


class Verdict(StrEnum):
    BETTER = "better"
    NEUTRAL = "neutral"
    WORSE = "worse"


@dataclass(frozen=True)
class Comparison:
    height: Verdict
    length: Verdict
    first_ten: Verdict


def curve(relevance: Sequence[bool]) -> list[Point]:
    """A point for every ten results, up to the one by which all relevant results were seen. Empty if none is."""
    total = sum(relevance)
    points: list[Point] = []
    found = 0
    while found < total:
        seen = min(STEP * (len(points) + 1), len(relevance))
        found = sum(relevance[:seen])
        points.append(Point(seen, found / total, found / seen))
    return points


def average_precision(relevance: Sequence[bool]) -> float:
    ranks = [rank for rank, relevant in enumerate(relevance, 1) if relevant]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(ranks) if ranks else 0.0


def compare(method: Sequence[Point], engine: Sequence[Point]) -> Comparison:
    """The paper's criteria: a curve that is higher for the most part, has fewer points, and starts higher."""
    gaps = [_precision_at(method, tenth / 10) - _precision_at(engine, tenth / 10) for tenth in range(1, 11)]
    above, below = (sum(round(sign * gap, 9) > CLOSE for gap in gaps) > len(gaps) / 2 for sign in (1, -1))
    return Comparison(
        height=_verdict(above - below),
        length=_verdict(len(engine) - len(method)),
        first_ten=_verdict(method[0].precision - engine[0].precision),
    )


def _precision_at(points: Sequence[Point], recall: float) -> float:
    return max(point.precision for point in points if point.recall >= recall)


def _verdict(gain: float) -> Verdict:
    return Verdict.BETTER if gain > 0 else Verdict.WORSE if gain < 0 else Verdict.NEUTRAL
