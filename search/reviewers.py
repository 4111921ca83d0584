"""Finding people who could review a manuscript, from its title and abstract."""

import math
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from expertise.errors import Refusal
from expertise.models.records import Authorship
from expertise.models.studies import Study
from recommenders.expert_finding import Floats, score_closest
from recommenders.normal_form import tag_id
from recommenders.terms import WORD, term, terms
from search.bylines import match_authors
from search.claims import Claim, Claims, analyse, by_researcher
from search.experts import Roster, best_papers, describe_experts
from search.hits import Hit, counted
from search.index.postings import find_terms
from search.index.profiles import word_profiles
from search.models import Index

MAX_CHARACTERS = 10_000
REVIEWERS, SHORTLIST = 30, 100
# Publications are looked up by the manuscript's most telling words, as many as these two bounds allow.
MOST_WORDS, MOST_PUBLICATIONS = 40, 12_000
LONGEST_TAG = 4
# The most that tags add, against 1 each for the closest publications and the closest word profile.
TAG_SHARE = 0.3


class Reviewers(NamedTuple):
    hits: list[Hit]
    authors: list[str]  # The researchers who were left out as its authors.
    unknown: list[str]  # The authors' names that match nobody in the study.


def find_reviewers(study: Study, manuscript: str, byline: str = "", area: str = "") -> Reviewers:
    """Ranks by each person's few closest publications, by the words of them all, and by their tags that it uses."""
    if len(manuscript) > MAX_CHARACTERS:
        raise Refusal(f"Paste the title and abstract only: the limit is {MAX_CHARACTERS:,} characters.")
    counts = Counter(word for word in terms(manuscript) if not word.isdigit())
    if not counts:
        raise Refusal("Paste a title and an abstract to find reviewers for.")
    authors, unknown = match_authors(study, byline)
    roster = Roster.of(study, area).without(authors)
    weights, words = _weigh(study, counts, int(roster.sizes.sum()))

    mentions = find_terms(study, words, area).of(roster.ids)
    # Squared, so that one publication with many of the words outweighs many with one each.
    closeness = np.square(np.sqrt(mentions.weights) @ np.array([weights[word] for word in words]))
    profiles = word_profiles(study)
    overall = roster.spread(dict(zip(profiles.researchers.tolist(), profiles.like_words(weights), strict=True)))
    scores = _scaled(score_closest(mentions, closeness, roster.ids)) + _scaled(overall)

    def worth(claim: Claim) -> float:
        return claim.strength * sum(weights.get(word, 0) for word in analyse(claim.text)[1]) ** 2

    used = [c for c in Claims(study.id, roster.best(scores, SHORTLIST)).on(_tags_in(manuscript)) if not c.rejected]
    claims = by_researcher(sorted(used, key=lambda claim: (-worth(claim), claim.text)))
    by_tags = roster.spread({researcher: sum(map(worth, theirs)) for researcher, theirs in claims.items()})
    best = roster.best(scores + TAG_SHARE * _scaled(by_tags), REVIEWERS)

    hits = describe_experts(study, best, claims, best_papers(best, mentions, closeness, set(words)))
    shared = _shared_publications(best, list(authors))
    for hit in hits:
        if count := shared[hit.entry["id"] or 0]:
            hit.warning = f"Wrote {counted(count, 'publication')} with an author"
        if not hit.papers:
            hit.reason = "Their publications often use its words."
    return Reviewers(hits, sorted(authors.values()), unknown)


def _weigh(study: Study, counts: Counter[str], publications: int) -> tuple[dict[str, float], list[str]]:
    """Each word's TF-IDF, and the words to look up."""
    shares = Index.objects.filter(study=study).values_list("frequencies", flat=True).first() or {}
    rarest = min(shares.values(), default=1.0) / 2
    weights = {word: (1 + math.log(n)) * math.log1p(1 / shares.get(word, rarest)) for word, n in counts.items()}
    words, left = [], float(MOST_PUBLICATIONS)
    for word in sorted(weights, key=lambda word: -weights[word]):
        if (having := shares.get(word, rarest) * publications) <= left / 3:
            words.append(word)
            left -= having
    return weights, words[:MOST_WORDS]


def _scaled(scores: Floats) -> Floats:
    return scores / (scores.max(initial=0) or 1)


def _tags_in(text: str) -> set[str]:
    tags: set[str] = set()
    for clause in re.split(r"[.,;:!?()]", text):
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
