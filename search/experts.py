"""Finding researchers for a query, by their tags, their publications and their names."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from django.db import connection
from django.urls import reverse

from expertise.models.records import Publication, Researcher
from expertise.models.studies import Study
from recommenders import expert_finding as finding
from recommenders.expert_finding import Floats, Integers, Mentions
from recommenders.terms import fold
from search.claims import Claim, Claims, by_researcher, strongest_first
from search.hits import LIST_LENGTH, Entry, Found, Hit, Paper, counted, highlight
from search.index.postings import find_mentions
from search.models import Expert
from search.queries import Query

SHOWN_TAGS, SHOWN_PAPERS, TOPIC_TAGS = 4, 3, 8
# A whole name is what was asked for. One word of a name may as well be a topic: "Wood", "Rocha".
WHOLE_NAME, ONE_NAME = 10.0, 0.4

ROSTER = """
    SELECT string_agg(int8send(r.id) || int8send(e.publications), '' ORDER BY r.id)
    FROM search_expert e JOIN expertise_researcher r ON r.id = e.researcher_id
    WHERE e.study_id = %(study)s AND (%(area)s = '' OR r.area = %(area)s)
"""


@dataclass(frozen=True)
class Roster:
    """The indexed researchers of a study or of one of its areas, in the order of their ids."""

    ids: Integers
    sizes: Integers

    @classmethod
    def of(cls, study: Study, area: str = "") -> "Roster":
        with connection.cursor() as cursor:
            cursor.execute(ROSTER, {"study": study.id, "area": area})
            return cls(*np.frombuffer(cursor.fetchone()[0] or b"", ">i8").astype(int).reshape(-1, 2).T)

    def without(self, researchers: Collection[int]) -> "Roster":
        kept = ~np.isin(self.ids, list(researchers))
        return Roster(self.ids[kept], self.sizes[kept])

    def spread(self, scores: Mapping[int, float]) -> Floats:
        """In the roster's order, with 0 for the rest."""
        return np.array([scores.get(researcher, 0.0) for researcher in self.ids.tolist()])

    def best(self, scores: Floats, count: int) -> list[int]:
        """The first of those who have any score."""
        first = np.argsort(-scores, kind="stable")[:count]
        return self.ids[first[scores[first] > 0]].tolist()


def find_experts(study: Study, query: Query, area: str = "") -> Found:
    roster = Roster.of(study, area)
    if not len(roster.ids):
        return Found([], 0)
    claims, disowning = weigh_claims(Claims(study.id).matching(query), query)
    mentions = find_mentions(study, query, area)[0].of(roster.without(disowning).ids)
    experts = Expert.objects.filter(study=study, vector__matches=query.every_unit)
    named = dict(experts.values_list("researcher", "researcher__name"))

    bonuses: dict[int, float] = defaultdict(float)
    for researcher, theirs in claims.items():
        bonuses[researcher] = _worth(theirs[0], query)
    for researcher, name in named.items():
        whole = len(query.terms) > 1 or fold(name) == fold(query.text)
        bonuses[researcher] += WHOLE_NAME if whole else ONE_NAME
    scores = finding.score_researchers(mentions, roster.ids, roster.sizes) + roster.spread(bonuses)
    best = roster.best(scores, LIST_LENGTH)

    shown = np.isin(mentions.researchers, best)
    closeness, mentions = finding.score_pairs(mentions, int(roster.sizes.sum()))[shown], mentions.where(shown)
    complete = Counter(mentions.researchers[mentions.complete].tolist())
    partial = Counter(mentions.researchers.tolist())
    sizes = dict(zip(roster.ids.tolist(), roster.sizes.tolist(), strict=True))
    hits = describe_experts(study, best, claims, best_papers(best, mentions, closeness, set(query.terms)))
    for hit in hits:
        researcher = hit.entry["id"] or 0
        if researcher in named:
            hit.title, hit.reason = highlight(hit.entry["title"], query.terms), "The name matches. "
        if count := complete[researcher] or partial[researcher]:
            what = "Found in" if complete[researcher] else "Some of the words are in"
            hit.reason += f"{what} {count:,} of their {counted(sizes[researcher], 'publication')}."
    return Found(hits, int((scores > 0).sum()))


def weigh_claims(claims: Sequence[Claim], query: Query) -> tuple[dict[int, list[Claim]], set[int]]:
    """Each researcher's tags that count for the query, best first, and those who rejected the query itself as a tag.

    Such a person said that it does not describe their work. Neither their publications nor longer generated tags
    may say otherwise; only another tag that they approved can.
    """
    disowning = {claim.researcher for claim in claims if claim.rejected and claim.spells(query)}
    kept = [claim for claim in claims if claim.approved or not (claim.rejected or claim.researcher in disowning)]
    return by_researcher(sorted(kept, key=lambda claim: (-_worth(claim, query), claim.text))), disowning


def _worth(claim: Claim, query: Query) -> float:
    return claim.strength * (1 if claim.spells(query) else finding.WIDER_TAG)


def best_papers(
    researchers: Sequence[int], mentions: Mentions, scores: Floats, words: Collection[str]
) -> dict[int, list[Paper]]:
    kept = np.isin(mentions.researchers, researchers)
    mentions = mentions.where(kept)
    places = finding.places_within(mentions.researchers, scores[kept], mentions.years)
    rows = [row for place in range(SHOWN_PAPERS) for row in np.flatnonzero(places == place)]
    shown = Publication.objects.filter(id__in=mentions.publications[rows].tolist())
    titles = {key: (title, year) for key, title, year in shown.values_list("id", "title", "year")}
    papers = defaultdict(list)
    for row in rows:
        if found := titles.get(mentions.publications[row]):
            title, year = found
            fields = finding.fields_beyond_title(mentions.weights[row])
            details = " · ".join(filter(None, [str(year or ""), fields and f"in its {fields}"]))
            papers[int(mentions.researchers[row])].append(Paper(title, highlight(title, words), details))
    return papers


def describe_experts(
    study: Study, researchers: Sequence[int], claims: dict[int, list[Claim]], papers: dict[int, list[Paper]]
) -> list[Hit]:
    rows = Researcher.objects.filter(id__in=researchers).values_list("id", "key", "name", "area")
    people = {researcher: rest for researcher, *rest in rows}
    leading = by_researcher(strongest_first(Claims(study.id, researchers).leading(TOPIC_TAGS)))
    hits, home = [], reverse("search", args=[study.slug])
    for researcher in filter(people.__contains__, researchers):
        key, name, area = people[researcher]
        theirs = papers.get(researcher, [])
        topic = ", ".join(claim.text for claim in leading.get(researcher, []))
        snippet = " · ".join(paper.title for paper in theirs)
        url = f"{home}researchers/{researcher}/"
        entry = Entry(key=key, id=researcher, title=name, topic=topic or area, snippet=snippet, url=url)
        hits.append(Hit(entry, highlight(name, ()), area, tags=claims.get(researcher, [])[:SHOWN_TAGS], papers=theirs))
    return hits
