"""A profile over time: the topics of any span of years, and those that are rising or fading."""

from collections.abc import Sequence
from math import sqrt
from typing import Any, NamedTuple

# How the model's odds for a tag grow with its number of papers, roughly.
ELASTICITY = 1.0
PERIODS = 8
# A trend takes this many papers, and a difference of this many standard errors between the halves of a career.
TREND_PAPERS, TREND_ERRORS = 3, 1.65


class Topic(NamedTuple):
    id: str
    text: str
    weight: float
    years: Sequence[int | None]  # of each paper that holds it


class Span(NamedTuple):
    """Both ends count, and either may be open."""

    first: int | None = None
    last: int | None = None

    def holds(self, year: int | None) -> bool:
        """As with every filter, a paper whose year is unknown is kept."""
        return year is None or (self.first or year) <= year <= (self.last or year)


def weight_in_span(weight: Any, papers_in_span: Any, papers: Any) -> Any:
    """Of numbers or of arrays."""
    return weight * (papers_in_span / papers) ** ELASTICITY


def topics_in(span: Span, topics: Sequence[Topic]) -> list[Topic]:
    """Those that the span's papers hold, best first."""
    found = []
    for topic in topics:
        if years := [year for year in topic.years if span.holds(year)]:
            found.append(topic._replace(weight=weight_in_span(topic.weight, len(years), len(topic.years)), years=years))
    return sorted(found, key=lambda topic: -topic.weight)


def cut_into_periods(years: Sequence[int | None]) -> list[Span]:
    """At most `PERIODS` spans of equal length, the last of which ends with the newest paper."""
    known = [year for year in years if year is not None]
    if not known:
        return []
    first, last = min(known), max(known)
    length = (last - first) // PERIODS + 1
    return [Span(max(end - length + 1, first), end) for end in reversed(range(last, first - 1, -length))]


def trend(topic: Topic, years: Sequence[int | None]) -> float:
    """Positive for a rising topic, negative for a fading one, and 0 where chance could explain the difference.

    It is the z statistic of the topic's share of the newer half of the papers against its share of the older half.
    """
    known, own = sorted(year for year in years if year is not None), [year for year in topic.years if year is not None]
    if len(own) < TREND_PAPERS or len(own) == len(known) or known[0] == known[-1]:
        return 0.0
    middle = max(known[len(known) // 2], known[0] + 1)
    newer, own_newer = sum(year >= middle for year in known), sum(year >= middle for year in own)
    older, share = len(known) - newer, len(own) / len(known)
    z = (own_newer / newer - (len(own) - own_newer) / older) / sqrt(share * (1 - share) * (1 / newer + 1 / older))
    return z if abs(z) >= TREND_ERRORS else 0.0
