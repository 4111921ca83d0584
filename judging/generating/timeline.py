"""What the profile page draws: a cloud of tags, and a table of topics by period."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from judging.generating.shown import ShownTag
from recommenders.normal_form import without_accents
from recommenders.periods import Span, Topic, cut_into_periods, trend

CLOUD_SIZES = [5] * 3 + [4] * 5 + [3] * 7 + [2] * 10 + [1] * 15
MAIN_TOPICS, TRENDING_TOPICS, SHADES = 6, 5, 4


class Row(NamedTuple):
    text: str
    cells: list[tuple[int, int]]  # per period: papers that hold the topic, and a shade from 0 to `SHADES`


class Timeline(NamedTuple):
    periods: list[Span]
    papers: list[int]
    groups: list[tuple[str, list[Row]]]


def cloud(tags: Sequence[ShownTag]) -> list[tuple[ShownTag, int]]:
    """In alphabetical order, each with a size that follows from its rank."""
    return sorted(zip(tags, CLOUD_SIZES, strict=False), key=lambda item: without_accents(item[0].text).casefold())


def timeline(topics: Sequence[Topic], years: Sequence[int | None]) -> Timeline | None:
    """Takes the topics best first. A career of one period has no timeline."""
    periods = cut_into_periods(years)
    if len(periods) < 2 or not topics:
        return None

    def count(years: Sequence[int | None]) -> list[int]:
        return [sum(year is not None and period.holds(year) for year in years) for period in periods]

    def row(topic: Topic) -> Row:
        counts = count(topic.years)
        return Row(topic.text, [(papers, ceil(SHADES * papers / max(*counts, SHADES))) for papers in counts])

    trends = [(topic, trend(topic, years)) for topic in topics]
    groups = {
        "Rising": [topic for topic, z in trends if z > 0][:TRENDING_TOPICS],
        "Steady": [topic for topic, z in trends if z == 0 and any(topic.years)][:MAIN_TOPICS],
        "Fading": [topic for topic, z in trends if z < 0][:TRENDING_TOPICS],
    }
    return Timeline(periods, count(years), [(name, list(map(row, group))) for name, group in groups.items() if group])
