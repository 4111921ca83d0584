"""Recall-precision curves in the coordinates of templates/search/experiment.html."""

from collections.abc import Sequence
from typing import NamedTuple

from search.experiments import Outcome

LEFT, BOTTOM, WIDTH, HEIGHT = 56, 312, 360, 300


class Line(NamedTuple):
    name: str
    label: str
    points: list[tuple[int, int]]


def draw(outcomes: Sequence[Outcome]) -> list[Line]:
    return [
        Line(
            outcome.name,
            outcome.label,
            [(round(LEFT + p.recall * WIDTH), round(BOTTOM - p.precision * HEIGHT)) for p in outcome.curve],
        )
        for outcome in outcomes
    ]
