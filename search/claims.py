"""What ties a researcher to a tag: their own word if they gave it, and otherwise a recommender's."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet

from expertise.errors import Refusal
from expertise.models.records import Researcher
from judging.models.invitations import Invitation
from recommenders.expert_finding import tag_strength
from recommenders.normal_form import tag_id
from recommenders.terms import terms
from search.index.vectors import any_of
from search.models import ExpertTag
from search.queries import Query

PARTLY_RELEVANT, HIGHLY_RELEVANT = 3, 4
SUGGESTIONS, SHORTEST_PREFIX = 8, 3


class Claim(NamedTuple):
    researcher: int
    tag: str
    text: str
    rank: int | None
    grade: int | None
    added: bool = False  # They typed it in themselves.

    @property
    def rejected(self) -> bool:
        return self.grade is not None and self.grade < PARTLY_RELEVANT

    @property
    def approved(self) -> bool:
        return self.grade is not None and self.grade >= PARTLY_RELEVANT

    @property
    def strength(self) -> float:
        return tag_strength(self.rank, self.grade)

    def spells(self, query: Query) -> bool:
        return self.tag == query.tag or sorted(analyse(self.text)[1]) == sorted(query.terms)

    @property
    def standing(self) -> str:
        if self.added:
            return "added by them"
        return {HIGHLY_RELEVANT: "highly relevant", PARTLY_RELEVANT: "partly relevant"}.get(
            self.grade or 0, "generated"
        )


class TagCount(NamedTuple):
    tag: str
    text: str
    researchers: int


class Claims:
    """The claims of some researchers of one study, as their grades stand at this moment."""

    def __init__(
        self, study_id: int, researchers: QuerySet[Researcher] | Collection[int] | None = None, *, public: bool = False
    ) -> None:
        """Public claims are the approved ones only, with nothing left that tells their grade."""
        self._public = public
        among = Q() if researchers is None else Q(researcher__in=researchers)
        self._rows = ExpertTag.objects.filter(among, study=study_id)
        self._invitations = Invitation.objects.filter(among, researcher__study=study_id, missing_tags__gt=[])

    def all(self) -> list[Claim]:
        return self._settle(Q(), self._added)

    def leading(self, count: int) -> list[Claim]:
        """Those on each researcher's first generated tags."""
        return self._settle(Q(rank__lt=count), [])

    def on(self, tags: Collection[str]) -> list[Claim]:
        return self._settle(Q(tag__in=tags), (claim for claim in self._added if claim.tag in tags))

    def matching(self, query: Query) -> list[Claim]:
        """Those on the tag that the query spells, and on tags that hold all of it."""
        tag = query.tag
        added = (claim for claim in self._added if claim.tag == tag or query.is_in(analyse(claim.text)[1]))
        return self._settle(Q(tag=tag) | Q(vector__matches=query.every_unit), added)

    def touching(self, query: Query) -> list[Claim]:
        """Like `matching`, but one of the query's words or phrases is enough."""
        tag, units = query.tag, query.each_unit()
        added = (c for c in self._added if c.tag == tag or any(unit.is_in(analyse(c.text)[1]) for unit in units))
        return self._settle(Q(tag=tag) | Q(vector__matches=any_of(query.units) + query.unless), added)

    def counts(self, beginning: Query | None = None) -> list[TagCount]:
        """Of all tags, or of those that begin as what is being typed. Postgres counts all that need no settling."""
        which = Q(vector__matches=beginning.as_typed) if beginning else Q()
        added = [claim for claim in self._added if not beginning or beginning.begins(analyse(claim.text)[1])]
        typed_in = Q(researcher__in={claim.researcher for claim in added}, tag__in={claim.tag for claim in added})
        doubtful = Q(repeated=True) | typed_in
        approved = Q(judgment__grade__gte=PARTLY_RELEVANT)
        standing = approved if self._public else approved | Q(judgment__grade=None, rank__isnull=False)
        plain = self._rows.filter(which, ~doubtful, standing).values_list("tag", "text").annotate(Count("id"))
        return count_tags(self._settle(which & doubtful, added), plain)

    @cached_property
    def _added(self) -> list[Claim]:
        return [
            Claim(researcher, analyse(text)[0], text, None, HIGHLY_RELEVANT, True)
            for researcher, texts in self._invitations.values_list("researcher", "missing_tags")
            for text in texts
        ]

    def _settle(self, which: Q, added: Iterable[Claim]) -> list[Claim]:
        """One claim for each researcher and tag. The latest grade wins, and any grade outranks a tag typed in."""
        graded = Q(judgment__grade__isnull=False)
        rows = self._rows.filter(which, graded if self._public else graded | Q(rank__isnull=False))
        ordered = rows.order_by(F("judgment__seq").asc(nulls_first=True))
        claims = {(claim.researcher, claim.tag): claim for claim in added}
        for row in ordered.values_list("researcher", "tag", "text", "rank", "judgment__grade"):
            if row[4] is not None or row[:2] not in claims:
                claims[row[:2]] = Claim(*row)
        if self._public:
            return [claim._replace(grade=HIGHLY_RELEVANT) for claim in claims.values() if claim.approved]
        return list(claims.values())


@lru_cache(maxsize=100_000)
def analyse(text: str) -> tuple[str, tuple[str, ...]]:
    """A tag's id and its search terms."""
    return tag_id(text), tuple(terms(text))


def suggest_tags(claims: Claims, typed: str) -> list[str]:
    """The commonest tags that begin as what is being typed."""
    try:
        query = Query.parse(typed)
    except Refusal:
        return []
    if len("".join(query.terms)) < SHORTEST_PREFIX:
        return []
    return [count.text for count in claims.counts(query)[:SUGGESTIONS]]


def count_tags(claims: Iterable[Claim], counted: Iterable[tuple[str, str, int]] = ()) -> list[TagCount]:
    """The commonest first, each in its commonest spelling. More may come already counted, by tag and spelling."""
    spellings = Counter((claim.tag, claim.text) for claim in claims if not claim.rejected)
    rows = [(-count - spellings.pop((tag, text), 0), text, tag) for tag, text, count in counted]
    texts: dict[str, str] = {}
    totals: dict[str, int] = defaultdict(int)
    for negative, text, tag in sorted(rows + [(-count, text, tag) for (tag, text), count in spellings.items()]):
        texts.setdefault(tag, text)
        totals[tag] -= negative
    found = sorted(map(TagCount, texts, texts.values(), totals.values()), key=lambda count: count.text.casefold())
    return sorted(found, key=attrgetter("researchers"), reverse=True)


def strongest_first(claims: Iterable[Claim]) -> list[Claim]:
    """Without the rejected."""
    return sorted((claim for claim in claims if not claim.rejected), key=lambda claim: (-claim.strength, claim.text))


def by_researcher(claims: Iterable[Claim]) -> dict[int, list[Claim]]:
    grouped: dict[int, list[Claim]] = {}
    for claim in claims:
        grouped.setdefault(claim.researcher, []).append(claim)
    return grouped
