"""How much of a researcher's work a ranking speaks for (Venetis, Koutrika and Garcia-Molina, 2011).

A set of publications is an integer with a bit for each, which makes unions and intersections one operation.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations
from operator import or_


def as_bits(places: Iterable[int]) -> int:
    bits = 0
    for place in places:
        bits |= 1 << place
    return bits


def coverage(supports: Sequence[int], publications: int, depth: int) -> list[float]:
    """For each k up to `depth`, the share of the publications that the first k tags retrieve."""
    covered = [bits.bit_count() / publications for bits in accumulate(supports[:depth], or_)] if publications else []
    return covered + (covered[-1:] or [0.0]) * (depth - len(covered))


def overlap(supports: Sequence[int]) -> float:
    """The mean Jaccard coefficient over all pairs of tags; NaN without a pair."""
    pairs = [(a & b).bit_count() / ((a | b).bit_count() or 1) for a, b in combinations(supports, 2)]
    return sum(pairs) / len(pairs) if pairs else float("nan")
