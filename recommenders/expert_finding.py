"""Scoring researchers and publications for a query, from where its words were found and from their tags."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int_]
Floats = NDArray[np.float64]

# What a mention is worth, by its field.
TITLE, KEYWORDS, VENUE, ABSTRACT = 1.0, 0.95, 0.6, 0.4

# BM25's k1 and b, over a researcher's matching publications and the number that they have.
SATURATION, LENGTH = 3.0, 0.6
# Of the most that publications can give, which is 1, the part for the query as a phrase.
PHRASE = 0.3
# What a tag counts for when it holds the query's words among others, against 1 when it is the query.
WIDER_TAG = 0.5


@dataclass(frozen=True)
class Mentions:
    """A row for each researcher-paper pair that mentions something, and a column of weights for each thing."""

    researchers: Integers
    publications: Integers
    years: Integers
    weights: Floats

    def where(self, kept: NDArray[np.bool_]) -> "Mentions":
        return Mentions(self.researchers[kept], self.publications[kept], self.years[kept], self.weights[kept])

    def of(self, researchers: Integers) -> "Mentions":
        kept = np.isin(self.researchers, researchers)
        return self if kept.all() else self.where(kept)

    @property
    def complete(self) -> NDArray[np.bool_]:
        """Which pairs have every word, given that the last column is the phrase."""
        return np.asarray((self.weights[:, :-1] > 0).all(axis=1))


def tag_strength(rank: int | None, grade: int | None) -> float:
    """A researcher's own grade outranks any generated rank, and a rejected tag is worth nothing."""
    generated = 0.0 if rank is None else 1.5 / (5 + rank)
    return generated if grade is None else {3: 0.35 + generated / 4, 4: 1 + generated / 4}.get(grade, 0.0)


def score_researchers(mentions: Mentions, researchers: Integers, sizes: Integers) -> Floats:
    """From 0 to 1 for each of the sorted `researchers`, who have `sizes` publications.

    This is BM25 with publications in the place of occurrences, so that a word repeated in one abstract is one vote.
    """
    owners = np.searchsorted(researchers, mentions.researchers)
    counts = np.column_stack([np.bincount(owners, column, len(researchers)) for column in mentions.weights.T])
    length = 1 - LENGTH + LENGTH * sizes / max(sizes.mean(), 1)
    saturated = counts / (counts + SATURATION * length[:, None])
    idf = rarity((mentions.weights[:, :-1] > 0).sum(axis=0), sizes.sum())
    return (1 - PHRASE) * saturated[:, :-1] @ idf / idf.sum() + PHRASE * saturated[:, -1]


def score_pairs(mentions: Mentions, total: int) -> Floats:
    """How well each publication matches, of `total` in all. The last column is the phrase."""
    idf = rarity((mentions.weights[:, :-1] > 0).sum(axis=0), total)
    return (1 - PHRASE) * mentions.weights[:, :-1] @ idf / idf.sum() + PHRASE * mentions.weights[:, -1]


def score_closest(mentions: Mentions, closeness: Floats, researchers: Integers) -> Floats:
    """For each of the sorted `researchers`, their closest publication, with ever less for each further one."""
    places = places_within(mentions.researchers, closeness, mentions.years)
    owners = np.searchsorted(researchers, mentions.researchers)
    return np.bincount(owners, closeness / (1 + places) ** 2, len(researchers)).astype(float)


def rarity(having: NDArray[np.int_] | int, total: int) -> Floats:
    """BM25's inverse document frequency, which is always positive."""
    return np.log1p((np.maximum(total - having, 0) + 0.5) / (having + 0.5))


def places_within(groups: Integers, scores: Floats, years: Integers) -> Integers:
    """Each row's place, from 0, among the rows of its group: by score, then the newer first."""
    order = np.lexsort((-years, -scores, groups))
    places = np.empty(len(order), dtype=int)
    places[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return places


def fields_beyond_title(weights: Floats) -> str:
    """Names the other fields that one pair's weights came from."""
    found = set(weights.tolist())
    named = ((KEYWORDS, "keywords"), (VENUE, "venue"), (ABSTRACT, "abstract"))
    return ", ".join(name for weight, name in named if weight in found)
