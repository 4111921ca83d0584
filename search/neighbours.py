"""Researchers who are alike, and tags that go together."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from expertise.models.records import Researcher
from search.claims import Claim, Claims, TagCount, by_researcher, count_tags
from search.index.profiles import word_profiles

NEIGHBOURS = 10
SHORTLIST = 40
# The most that shared tags add, against 1 for the closest words.
TAG_SHARE = 0.2
RELATED_TAGS = 15


class Neighbour(NamedTuple):
    researcher: int
    shared: list[Claim]  # The most telling first.
    score: float


def similar_researchers(researcher: Researcher, own: Sequence[Claim]) -> list[Neighbour]:
    """By the words of their publications, and among the closest also by the tags that they share."""
    profiles = word_profiles(researcher.study)
    cosines = profiles.like_researcher(researcher.id)
    closest = np.argsort(-cosines, kind="stable")[:SHORTLIST]
    by_words = {int(profiles.researchers[n]): cosines[n] / cosines[closest[0]] for n in closest if cosines[n] > 0}
    by_tags = sharing_tags(own, Claims(researcher.study_id, list(by_words)), SHORTLIST)
    shared = {neighbour.researcher: neighbour.shared for neighbour in by_tags}
    for neighbour in by_tags:
        by_words[neighbour.researcher] += TAG_SHARE * neighbour.score / by_tags[0].score
    return _best_first([Neighbour(key, shared.get(key, []), score) for key, score in by_words.items()])[:NEIGHBOURS]


def sharing_tags(own: Sequence[Claim], others: Claims, people: int) -> list[Neighbour]:
    """A tag counts for more the fewer of all `people` have it."""
    mine = {claim.tag: claim.strength for claim in own if not claim.rejected}
    claims = [claim for claim in others.on(mine.keys()) if claim.researcher != own[0].researcher and not claim.rejected]
    rarity = {tag: math.log1p(people / count) for tag, count in Counter(claim.tag for claim in claims).items()}
    worth = {claim: math.sqrt(mine[claim.tag] * claim.strength) * rarity[claim.tag] ** 2 for claim in claims}
    shared = by_researcher(sorted(claims, key=lambda claim: (-worth[claim], claim.text)))
    return _best_first([Neighbour(key, theirs, sum(map(worth.__getitem__, theirs))) for key, theirs in shared.items()])


def _best_first(neighbours: list[Neighbour]) -> list[Neighbour]:
    return sorted(neighbours, key=lambda neighbour: (-neighbour.score, neighbour.researcher))


def related_tags(tag: str, claims: Sequence[Claim]) -> list[TagCount]:
    """What else those with a tag have in common, given their claims."""
    return [count for count in count_tags(claims) if count.tag != tag and count.researchers > 1][:RELATED_TAGS]
