"""How far the figures can be trusted, given a shallow pool and imperfect respondents."""

from collections import defaultdict
from itertools import groupby

import numpy as np

from judging.collection import as_qrels
from judging.reporting.analysis import Analysis, by_depth
from judging.reporting.exhibits import Column, Exhibit, Section, columns
from recommenders.metrics.effectiveness import find_unique, leave_out
from recommenders.metrics.significance import estimate
from recommenders.names import BUILT_IN


def measure_trust(analysis: Analysis) -> Section:
    note = (
        f"The share of the top k tags that were judged, or of all in a shorter ranking. n = {len(analysis.grades):,}."
    )
    return Section(
        "trust",
        "How far to trust it",
        "A pool judges each ranking only to a depth near ten. Below that, and for a recommender that did not fill the "
        "pool, scores are too low by an unknown amount.",
        [by_depth("judged", "Judged@k", note, "Judged@k", analysis.curves[1]), _pool_bias(analysis), _who(analysis)],
    )


def _unique_tags(analysis: Analysis) -> dict[str, dict[str, set[str]]]:
    """By recommender, then by respondent: the judged tags that no other recommender would have pooled."""
    collection = analysis.collection
    unique: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for key, rounds in groupby(collection.finished, lambda pool: pool.key):
        pooled: set[str] = set()
        givers = set(BUILT_IN)
        for pool in rounds:
            pooled.update(pool.texts)
            added = collection.generations[pool.generation].settings.get("added", {})
            givers.update(name for name in added if added[name])
        rankings = {name: ranking.tags for name, ranking in collection.rankings[key].items() if name in givers}
        for name, tags in find_unique(rankings, pooled).items():
            unique[name][key] = tags & analysis.grades[key].keys()
    return unique


def _pool_bias(analysis: Analysis) -> Exhibit:
    unique = _unique_tags(analysis)
    rows = []
    for name in analysis.runs:
        found = [estimate(analysis.scores[m][name]) for m in ("nDCG@10", "Judged@10", "condensed nDCG@10")]
        own = analysis.mask(name, analysis.grades, np.array([len(unique[name][key]) for key in analysis.grades], float))
        without = estimate(analysis.ndcg(name, leave_out(analysis.qrels, unique[name])))
        rows.append([name, found[0].n, *found, without, estimate(own).mean])
    return Exhibit(
        "pool-bias",
        "The pool's depth and bias",
        "“Judged only” is nDCG@10 after unjudged tags are taken out of the ranking. “Left out” is nDCG@10 without the "
        "judgments of the tags that only this recommender brought to the pool: how it would fare as a newcomer.",
        [
            *(Column("Recommender"), Column("n", "count")),
            *columns("estimate", ["nDCG@10", "Judged@10", "Judged only", "Left out"]),
            Column("Unique tags", "mean"),
        ],
        rows,
    )


def _who(analysis: Analysis) -> Exhibit:
    variants = {
        "Respondents": analysis.qrels,
        "Without flagged": as_qrels(analysis.collection.grades(lambda pool: pool.finished and not pool.flagged)),
        "With unfinished": as_qrels(analysis.collection.grades()),
    }
    rows = []
    for name, usual in analysis.scores["nDCG@10"].items():
        found = [estimate(usual if q == analysis.qrels else analysis.ndcg(name, q)) for q in variants.values()]
        rows.append([name, *(cell for each in found for cell in (each, each.n))])
    return Exhibit(
        "sensitivity",
        "Who is counted",
        "nDCG@10 without those who gave one grade throughout or went implausibly fast, and with the pools that were "
        "begun but not finished.",
        [Column("Recommender"), *(c for label in variants for c in (Column(label, "estimate"), Column("n", "count")))],
        rows,
    )
