"""What the cross-validation found (thesis, section 4.5), as tables and charts."""

from typing import NamedTuple

import numpy as np

from judging.reporting.exhibits import Column, Exhibit, Findings, Section, columns, listing
from judging.reporting.quality import CORRECTION, GAIN, judge, tabulate_tests
from recommenders.learners import LEARNERS
from recommenders.metrics.significance import ENOUGH, Comparison, compare, estimate

ALL_FEATURES = "all features"


class Results(NamedTuple):
    """Each array holds the respondents' nDCG@10, from when they were in the test fold."""

    learners: dict[str, np.ndarray]
    alone: dict[str, np.ndarray]
    gains: dict[str, float]
    removals: dict[str, np.ndarray]  # MART without this feature and those before it
    absent: list[str]
    simulated: int


def describe_results(results: Results) -> Findings:
    baseline = max(results.alone, key=lambda name: results.alone[name].mean())
    against = compare(results.learners | results.alone, [(name, baseline) for name in results.learners])
    respondents = len(results.alone[baseline])
    findings = Findings([_learners(results, baseline, against), _features(results)], list(results.absent))
    findings.figures = {
        "respondents": respondents,
        "baseline": baseline,
        "learners": {
            c.first: {
                "nDCG@10": float(results.learners[c.first].mean()),
                "p": c.corrected_p,
                "gains": c.winner == c.first,
            }
            for c in against
        },
        "recommenders": {
            name: {"nDCG@10": float(values.mean()), "information gain": results.gains[name]}
            for name, values in results.alone.items()
        },
    }
    findings.mark_simulated(results.simulated, respondents)
    return findings


def _learners(results: Results, baseline: str, against: list[Comparison]) -> Section:
    named = {LEARNERS[name]: values for name, values in results.learners.items()}
    among, level = compare(named), float(results.alone[baseline].mean())
    n = len(results.alone[baseline])
    _, verdict = judge(named, among)
    if n >= ENOUGH:
        better = [LEARNERS[c.first] for c in against if c.winner == c.first]
        who = "Every learner beats" if len(better) == len(named) else f"{listing(better) or 'No learner'} beat"
        verdict = f"{who}{'s' * (len(better) < 2)} {baseline}, the best single recommender, significantly. {verdict}"
    rows = [
        [
            *(LEARNERS[c.first], n, estimate(results.learners[c.first]), c.difference),
            *((c.difference.mean or 0) / level if level else None, c.corrected_p),
        ]
        for c in sorted(against, key=lambda c: -(c.difference.mean or 0))
    ]
    learners = Exhibit(
        "learners",
        "nDCG@10 of the learners",
        "Five folds by researcher: three train, one validates and one tests. Each learner orders a respondent's "
        f"judged tags. Differences are from {baseline}. {CORRECTION}. {GAIN}",
        [
            *(Column("Learner"), Column("n", "count"), *columns("estimate", ["nDCG@10", "Difference"])),
            *(Column("Change", "percent"), Column("p", "p")),
        ],
        rows,
        "intervals",
        "nDCG@10",
        reference=(f"{baseline}, the best single recommender", level),
    )
    return Section("learners", "Learners", verdict, [learners, tabulate_tests("learner-tests", {"nDCG@10": among})])


def _features(results: Results) -> Section:
    features = Exhibit(
        "features",
        "Information gain of the features",
        "Bits that a recommender's score tells about a tag's gain. nDCG@10 is for that recommender alone on the "
        "learners' candidates: the judged tags in its order, and then those that it did not rank. So it can be higher "
        "than in the report.",
        [Column("Feature"), Column("Information gain", "score"), Column("nDCG@10", "estimate"), Column("n", "count")],
        [
            [name, gain, estimate(results.alone[name]), len(results.alone[name])]
            for name, gain in sorted(results.gains.items(), key=lambda each: each[1])
        ],
    )
    trials = {ALL_FEATURES: results.learners["mart"]} | {f"− {name}": each for name, each in results.removals.items()}
    tests = {c.first: c for c in compare(trials, [(label, ALL_FEATURES) for label in list(trials)[1:]])}
    removal = Exhibit(
        "removal",
        "MART as features are removed",
        f"Each row lacks its feature and all those above it, least informative first. {CORRECTION}.",
        [Column("Features"), Column("n", "count"), *columns("estimate", ["nDCG@10", "Difference"]), Column("p", "p")],
        [
            [
                label,
                len(each),
                estimate(each),
                *((c.difference, c.corrected_p) if (c := tests.get(label)) else [None] * 2),
            ]
            for label, each in trials.items()
        ],
        "intervals",
        "nDCG@10",
    )
    summary = (
        "A feature is a recommender's score over its top score for that researcher, or 0 for a tag it did not rank."
    )
    return Section("features", "Features", summary, [features, removal])
