"""Researchers who are alike, and tags that go together."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from search.claims import Claim, Claims, TagCount, by_researcher, count_tags

NEIGHBOURS = 10
RELATED_TAGS = 15


class Neighbour(NamedTuple):
    researcher: int
    shared: list[Claim]  # The most telling first.


def most_similar(own: Sequence[Claim], everyone: Claims, people: int) -> list[Neighbour]:
    """By the tags that they share, a tag counting for more the fewer of all `people` have it."""
    mine = {claim.tag: claim.strength for claim in own if not claim.rejected}
    others = [claim for claim in everyone.on(mine.keys()) if claim.researcher != own[0].researcher]
    others = [claim for claim in others if not claim.rejected]
    rarity = {tag: math.log1p(people / count) for tag, count in Counter(claim.tag for claim in others).items()}
    worth = {claim: math.sqrt(mine[claim.tag] * claim.strength) * rarity[claim.tag] ** 2 for claim in others}
    shared = by_researcher(sorted(others, key=lambda claim: (-worth[claim], claim.text)))
    best = sorted(shared, key=lambda researcher: (-sum(worth[claim] for claim in shared[researcher]), researcher))
    return [Neighbour(researcher, shared[researcher]) for researcher in best[:NEIGHBOURS]]


def related_tags(tag: str, claims: Iterable[Claim]) -> list[TagCount]:
    """What else those with a tag have in common, given their claims."""
    return [count for count in count_tags(claims) if count.tag != tag and count.researchers > 1][:RELATED_TAGS]
