"""What goes into the recommenders, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Publication(NamedTuple):
    """Co-authors' records of one publication have the same `id`, and may have different keywords."""

    id: int
    title: str
    abstract: str = ""
    keywords: Sequence[str] = ()
    venue: str = ""
    year: int | None = None


class Bibliography(NamedTuple):
    """One researcher's publications, and the language that they declared, if any."""

    publications: Sequence[Publication]
    language: str = ""


class Tag(NamedTuple):
    text: str
    pattern: str  # parts of speech, such as "JJ-NN"; outside English with the language first, as in "pt:NN-JJ"
    publications: list[int]  # those of the researcher's that hold the tag


Ranking = list[tuple[str, float]]
"""Tag ids with their scores, best first."""


@dataclass
class Profile:
    """Each recommender's ranking for one researcher, and the tags that they name, by id."""

    rankings: dict[str, Ranking] = field(default_factory=dict)
    tags: dict[str, Tag] = field(default_factory=dict)
    reserves: dict[str, Ranking] = field(default_factory=dict)  # what follows each ranking, if the pool needs more
    topics: Ranking = field(default_factory=list)  # `perito`'s best of the whole career and of each year
    prior: list[str] = field(default_factory=list)  # the ids of its first tags before anyone's grades counted

    def place_of(self, tag: str) -> int | None:
        return self.prior.index(tag) if tag in self.prior else None

    def texts(self, recommender: str) -> list[str]:
        return [self.tags[tag].text for tag, _ in self.rankings[recommender]]
