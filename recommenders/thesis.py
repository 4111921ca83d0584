"""TF, TFIDF and COV (Ribeiro, Santos, Gonçalves and Laender, WSDM 2015), each over one source of text."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from recommenders.text.analysis import KEYWORDS
from recommenders.text.candidates import Candidates, Holdings

Scored = tuple[np.ndarray, np.ndarray]
"""Tags, best first, and their scores."""


class Evidence(NamedTuple):
    """One source's well-formed candidates. They are numbered in the order that breaks ties: by TF, then by the rule."""

    tags: np.ndarray  # their numbers among all the researcher's candidates
    tf: np.ndarray
    idf: np.ndarray
    holdings: Holdings


def gather_evidence(
    candidates: Candidates, source: int, allowed: np.ndarray, idf: Callable[[np.ndarray], np.ndarray]
) -> Evidence:
    """Ties in TF go to a phrase over a word, to a whole over a piece, to the commoner in the study, and then by id."""
    tags = np.flatnonzero(allowed & candidates.short_in(source))
    tf, weights = candidates.count(candidates.source == source)[tags], idf(candidates.keys[tags])
    whole = (candidates.as_keyword if source == KEYWORDS else candidates.standing)[tags] > 0
    merit = (4 * tf + 2 * (candidates.words[tags] > 1) + whole) << 24
    order = np.argsort((weights * 2**16).astype(np.int64) - merit, kind="stable")
    number = np.full(len(candidates), -1)
    number[tags[order]] = np.arange(len(tags))
    held = candidates.by_source[source]
    kept = number[held.tags] >= 0
    return Evidence(tags[order], tf[order], weights[order], Holdings(number[held.tags[kept]], held.papers[kept]))


def rank_by_tf(evidence: Evidence, depth: int) -> Scored:
    return evidence.tags[:depth], evidence.tf[:depth]


def rank_by_tfidf(evidence: Evidence, depth: int) -> Scored:
    # Rounded, so that equal products such as 2 log 2 and log 4 are a tie on every machine.
    scores = np.round(evidence.tf * evidence.idf, 9)
    best = np.argsort(-scores, kind="stable")[:depth]
    return evidence.tags[best], scores[best]


def rank_by_coverage(evidence: Evidence, depth: int) -> Scored:
    """Once every publication is covered, the tags that are left all score 0 and follow by TF."""
    tags, papers = evidence.holdings
    covered = np.zeros(papers.max(initial=0) + 1, dtype=bool)
    gains: dict[int, int] = {}
    while len(tags) and len(gains) < depth:
        gain = np.bincount(tags)
        best = int(gain.argmax())
        gains[best] = int(gain[best])
        covered[papers[tags == best]] = True
        uncovered = ~covered[papers]
        tags, papers = tags[uncovered], papers[uncovered]
    rest = [tag for tag in range(min(depth, len(evidence.tags))) if tag not in gains]
    order = [*gains, *rest][:depth]
    return evidence.tags[order], np.array([gains.get(tag, 0) for tag in order])


METHODS = {"tf": rank_by_tf, "tfidf": rank_by_tfidf, "cov": rank_by_coverage}
