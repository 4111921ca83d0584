"""Effectiveness, completeness and robustness (thesis, sections 4.2 to 4.4)."""

from collections.abc import Mapping, Sequence

import numpy as np

from judging.reporting.analysis import Analysis, by_depth
from judging.reporting.exhibits import Chart, Column, Exhibit, Section, columns, listing
from judging.reporting.population import PAPER_BINS, bin_papers
from recommenders.metrics.significance import ENOUGH, Comparison, compare, estimate, find_leaders

TESTED = ("nDCG@10", "P@10", "MAP")
GAIN = "Gains are trec_eval's: 0, 0, 1 and 2 for grades 1 to 4 (RankLib would use 0, 0, 1 and 3)."
CORRECTION = "Two-sided paired t-tests, with p corrected by Holm's method"


def judge(ndcg: Mapping[str, np.ndarray], comparisons: Sequence[Comparison]) -> tuple[str | None, str]:
    """The winner, if the tests support one, and a sentence that says how things stand."""
    found = {name: estimate(values) for name, values in ndcg.items()}
    ranked = sorted((name for name in found if found[name].n >= ENOUGH), key=lambda name: -(found[name].mean or 0))
    if not ranked:
        most = max((each.n for each in found.values()), default=0)
        return None, f"There are too few respondents to name a winner: {most}, where at least {ENOUGH} are needed."
    if len(ranked) == 1:
        return None, f"There is nothing to compare {ranked[0]} with."
    leaders = find_leaders(ranked, comparisons)
    if len(leaders) == 1 and sum(c.winner == leaders[0] for c in comparisons) == len(ranked) - 1:
        best = found[leaders[0]]
        others = "every other" if len(ranked) == len(found) else "every other with enough respondents"
        return leaders[0], f"{leaders[0]} beats {others} significantly, with nDCG@10 {best.mean:.4f} (n = {best.n:,})."
    if len(leaders) == len(ranked):
        return None, "There is no single winner: none differs significantly from another in nDCG@10."
    unbeaten = f" Not significantly beaten in nDCG@10 by any other: {listing(leaders)}." if leaders else ""
    return None, f"There is no single winner.{unbeaten}"


def measure_effectiveness(analysis: Analysis) -> tuple[Section, str | None]:
    scores = analysis.scores
    tests = {measure: compare(scores[measure]) for measure in TESTED}
    winner, verdict = judge(scores["nDCG@10"], tests["nDCG@10"])
    rows = {name: [estimate(scores[measure][name]) for measure in TESTED] for name in analysis.runs}
    means = Exhibit(
        "effectiveness",
        "nDCG@10, P@10 and MAP",
        f"Means with 95% intervals. {GAIN} Grades 3 and 4 are relevant. A respondent with nothing relevant, or for "
        "whom a recommender had no tags, scores 0.",
        [Column("Recommender"), Column("n", "count"), *columns("estimate", TESTED)],
        [[name, found[0].n, *found] for name, found in rows.items()],
        "intervals",
        "nDCG@10",
    )
    note = f"n = {len(analysis.grades):,}. Unjudged tags count as not relevant, and there are more of them as k grows."
    curves = by_depth("ndcg", "nDCG@k", note, "nDCG@k", analysis.curves[0])
    return Section("effectiveness", "Effectiveness", verdict, [means, curves, tabulate_tests("tests", tests)]), winner


def tabulate_tests(slug: str, tests: Mapping[str, Sequence[Comparison]]) -> Exhibit:
    return Exhibit(
        slug,
        "Paired tests",
        f"The first less the second. {CORRECTION} over all pairs, for each measure apart.",
        [
            *columns("text", ["First", "Second"]),
            Column("n", "count"),
            *(column for m in tests for column in (Column(f"{m} difference", "estimate"), Column(f"{m} p", "p"))),
        ],
        [
            [*pair[0][:2], pair[0].difference.n, *(cell for c in pair for cell in (c.difference, c.corrected_p))]
            for pair in zip(*tests.values(), strict=True)
        ],
        "wins" if tests["nDCG@10"] else "",
        "The row beats the column significantly in nDCG@10",
        winners=[each.winner for each in tests["nDCG@10"]],
        folded=True,
    )


def measure_completeness(analysis: Analysis) -> Section:
    papers = analysis.papers
    summary = "How much of a respondent's work the top tags speak for, and how much they repeat each other."
    if analysis.uploaded:
        summary += " Uploaded rankings are left out, since they do not say which papers are behind a tag."
    note = f"The share of a respondent's publications that hold one of the top k tags. n = {len(analysis.grades):,}."
    overlaps = {name: estimate(values) for name, values in papers.overlap.items()}
    overlap = Exhibit(
        "overlap",
        "Coverage and overlap of the top ten",
        "Overlap is the mean Jaccard coefficient of the publications behind each pair of tags. Its n counts the "
        "respondents with at least two tags.",
        [Column("Recommender"), *columns("estimate", ["Coverage@10", "Overlap"]), Column("n", "count")],
        [[name, estimate(papers.coverage[name][:, 9]), found, found.n] for name, found in overlaps.items()],
    )
    coverage = by_depth("coverage", "Coverage@k", note, "Coverage@k", papers.coverage)
    return Section("completeness", "Completeness", summary, [coverage, overlap])


def measure_robustness(analysis: Analysis) -> Section:
    ndcg = analysis.scores["nDCG@10"]

    def split(by: str, title: str, chart: Chart, groups: Mapping[str, np.ndarray]) -> Exhibit:
        rows = [
            [label, int(members.sum()), *(estimate(values[members]) for values in ndcg.values())]
            for label, members in groups.items()
            if members.any()
        ]
        few = sum(0 < members.sum() < ENOUGH for members in groups.values())
        note = (
            f"Groups with fewer than {ENOUGH} respondents: {few} of {len(rows)}. The table gives n and the intervals."
        )
        heads = [Column(by), Column("n", "count"), *columns("estimate", ndcg)]
        return Exhibit(f"by-{by.lower()}", title, note, heads, rows, chart, "nDCG@10", folded=True)

    bins = bin_papers(analysis.papers.counts)
    sizes = {label: bins == place for place, label in enumerate(PAPER_BINS)}
    return Section(
        "robustness",
        "Robustness",
        "Whether the recommenders serve short and long careers, and every area, alike.",
        [
            split("Publications", "nDCG@10 by number of publications", "lines", sizes),
            split("Area", "nDCG@10 by area", "dots", analysis.areas),
        ],
    )
