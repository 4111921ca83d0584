"""Finding people who could review a manuscript, from its title and abstract."""

import math
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from expertise.errors import Refusal
from expertise.models.records import Authorship
from expertise.models.studies import Study
from recommenders.expert_finding import places_within
from recommenders.normal_form import tag_id
from recommenders.terms import WORD, term, terms
from search.bylines import match_authors
from search.claims import Claim, Claims, analyse, by_researcher
from search.experts import Roster, best_papers, describe_experts
from search.hits import Hit, counted
from search.index.postings import find_terms
from search.models import Index

MAX_CHARACTERS = 6000
REVIEWERS = 30
WORDS = 24
LONGEST_TAG = 4
# Abstracts are read for the rarest words only, until this many are expected to have been read.
ABSTRACT_BUDGET = 12_000
# A word in more publications than this is left out however much the manuscript repeats it.
MOST_PUBLICATIONS = 20_000
TAG_SHARE = 0.5


class Reviewers(NamedTuple):
    hits: list[Hit]
    authors: list[str]  # The researchers who were left out as its authors.
    unknown: list[str]  # The authors' names that match nobody in the study.


def find_reviewers(study: Study, manuscript: str, author_names: str = "", area: str = "") -> Reviewers:
    """Ranks by each person's few closest publications and by their tags that the manuscript uses."""
    if len(manuscript) > MAX_CHARACTERS:
        raise Refusal(f"Paste the title and abstract only: the limit is {MAX_CHARACTERS:,} characters.")
    counts = Counter(word for word in terms(manuscript) if not word.isdigit())
    if not counts:
        raise Refusal("Paste a title and an abstract to find reviewers for.")
    authors, unknown = match_authors(study, author_names)
    roster = Roster.of(study, area)
    shares = Index.objects.filter(study=study).values_list("frequencies", flat=True).first() or {}
    total = max(int(roster.sizes.sum()), 1)
    rarest = min(min(shares.values(), default=1.0) / 2, 0.5)
    share = {word: shares.get(word, rarest) for word in counts}
    weight = {word: (1 + math.log(count)) * math.log1p(1 / share[word]) for word, count in counts.items()}

    usable = [word for word in counts if share[word] * total <= MOST_PUBLICATIONS] or list(counts)
    words = sorted(usable, key=lambda word: -weight[word])[:WORDS]
    by_rarity = sorted(words, key=share.__getitem__)
    affordable = np.cumsum([share[word] * total for word in by_rarity]) <= ABSTRACT_BUDGET
    mentions = find_terms(study, words, set(by_rarity[: affordable.sum()]), area)
    mentions = mentions.where(np.isin(mentions.researchers, np.setdiff1d(roster.ids, list(authors))))

    # Squared, so that one publication with many of the words outweighs many with one each.
    closeness = np.square(np.sqrt(mentions.weights) @ np.array([weight[word] for word in words]))
    places = places_within(mentions.researchers, closeness, mentions.years)
    owners = np.searchsorted(roster.ids, mentions.researchers)
    scores = np.bincount(owners, closeness / (1 + places) ** 2, len(roster.ids)).astype(float)

    def worth(claim: Claim) -> float:
        return claim.strength * sum(weight.get(word, 0) for word in analyse(claim.text)[1]) ** 2

    used = [c for c in Claims(study.id).on(_tags_in(manuscript)) if not c.rejected and c.researcher not in authors]
    claims = by_researcher(sorted(used, key=lambda claim: (-worth(claim), claim.text)))
    bonuses = {researcher: TAG_SHARE * sum(map(worth, theirs)) for researcher, theirs in claims.items()}
    best, _ = roster.best(scores, bonuses, REVIEWERS)

    hits = describe_experts(study, best, claims, best_papers(best, mentions, closeness, set(words)))
    shared = _shared_publications(best, list(authors))
    for hit in hits:
        if count := shared[hit.entry["id"] or 0]:
            hit.warning = f"Wrote {counted(count, 'publication')} with an author"
    return Reviewers(hits, sorted(authors.values()), unknown)


def _tags_in(text: str) -> set[str]:
    tags: set[str] = set()
    for clause in re.split(r"[.,;:!?()\n]", text):
        words = WORD.findall(clause)
        ends = [position for position, word in enumerate(words) if term(word)]
        for n, start in enumerate(ends):
            spans = (words[start : end + 1] for end in ends[n : n + LONGEST_TAG] if end - start < LONGEST_TAG)
            tags.update(tag_id(" ".join(span)) for span in spans)
    return tags


def _shared_publications(researchers: list[int], authors: list[int]) -> Counter[int]:
    theirs = Authorship.objects.filter(researcher__in=authors).values("publication")
    shared = Authorship.objects.filter(researcher__in=researchers, publication__in=theirs)
    return Counter(shared.values_list("researcher", flat=True))
