"""All that the public can see of a study. Every public page and API reply is made from this class alone."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from expertise.models.records import Researcher
from expertise.models.studies import Study
from expertise.withdrawing import keyed_hasher
from recommenders.terms import fold
from search.claims import Claim, Claims, TagCount, analyse, by_researcher, count_tags, suggest_tags
from search.neighbours import NEIGHBOURS, sharing_tags
from search.queries import Query


class Tag(NamedTuple):
    id: str
    text: str
    matches: bool = False


class Person(NamedTuple):
    handle: str
    name: str
    area: str
    tags: list[Tag]


def listed_in(study: Study) -> QuerySet[Researcher]:
    """Someone whose link is revoked could no longer take themselves off the list, so they are not on it."""
    return study.researchers.filter(invitation__listed=True, invitation__revoked=False)


class Directory:
    """It reads choices and grades as they stand, so that a change of mind shows in the very next reply."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self._claims = Claims(study.id, listed_in(study), public=True)
        self._digest = keyed_hasher()

    @cached_property
    def _people(self) -> dict[int, tuple[str, str]]:
        """Name and area, in the order of the names."""
        rows = sorted(listed_in(self.study).values_list("name", "id", "area"), key=lambda row: (fold(row[0]), row[1]))
        return {researcher: (name, area) for name, researcher, area in rows}

    def areas(self) -> list[tuple[str, int]]:
        return sorted(Counter(area for _, area in self._people.values() if area).items(), key=lambda a: fold(a[0]))

    def find(self, query: Query | None = None, area: str = "", tag: str = "") -> list[int]:
        """Those with every word in a tag, their name or their area. A name comes first, and then a whole tag."""
        found = [researcher for researcher, (_, theirs) in self._people.items() if not area or theirs == area]
        if tag:
            having = {claim.researcher for claim in self._claims.on([tag])}
            found = [researcher for researcher in found if researcher in having]
        if query is None:
            return found
        claims, units = by_researcher(self._claims.touching(query)), query.each_unit()

        @cache
        def units_in(text: str) -> frozenset[int]:
            words = analyse(text)[1]
            return frozenset(n for n, unit in enumerate(units) if unit.is_in(words))

        closeness = {}
        for researcher in found:
            theirs, (name, their_area) = claims.get(researcher, []), self._people[researcher]
            spelled = any(claim.spells(query) for claim in theirs)
            held = [units_in(claim.text) for claim in theirs]
            if spelled or len(units_in(name).union(units_in(their_area), *held)) == len(units):
                whole = sum(len(each) == len(units) for each in held)
                closeness[researcher] = (len(units_in(name)) == len(units), spelled, whole)
        return sorted(closeness, key=closeness.__getitem__, reverse=True)

    def describe(self, researchers: Sequence[int], query: Query | None = None) -> list[Person]:
        claims = by_researcher(self._claims_of(researchers))
        return [self._person(researcher, claims.get(researcher, []), query) for researcher in researchers]

    def researcher(self, handle: str) -> int | None:
        return next((researcher for researcher in self._people if self.handle(researcher) == handle), None)

    def similar_to(self, researcher: int) -> list[Person]:
        """Each with the tags that the two share."""
        neighbours = sharing_tags(self._claims_of([researcher]), self._claims, len(self._people))[:NEIGHBOURS]
        return [self._person(other, shared) for other, shared, _ in neighbours if other in self._people]

    def tags(self) -> list[TagCount]:
        return self._claims.counts()

    def tag(self, tag: str) -> TagCount | None:
        return next(iter(count_tags(self._claims.on([tag]))), None)

    def suggest(self, typed: str) -> list[str]:
        return suggest_tags(self._claims, typed)

    def _claims_of(self, researchers: Iterable[int]) -> list[Claim]:
        return Claims(self.study.id, [r for r in researchers if r in self._people], public=True).all()

    def _person(self, researcher: int, claims: list[Claim], query: Query | None = None) -> Person:
        units = query.each_unit() if query else []
        ordered = sorted(claims, key=lambda claim: (not claim.added, -claim.strength, fold(claim.text)))
        tags = [Tag(c.tag, c.text, any(unit.is_in(analyse(c.text)[1]) for unit in units)) for c in ordered]
        tags.sort(key=lambda tag: not tag.matches)
        return Person(self.handle(researcher), *self._people[researcher], tags)

    def handle(self, researcher: int) -> str:
        """A stable public id. The researcher's key may be a staff number or an address, and row ids count others."""
        return self._digest("directory", str(researcher))[:16]
