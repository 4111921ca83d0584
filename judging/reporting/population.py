"""The collection: who was asked, who answered, what they had written and how they graded (thesis, section 3.4)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate

import numpy as np
from django.db import connection
from django.db.models import Count

from judging import funnel
from judging.reporting.analysis import Analysis
from judging.reporting.exhibits import Column, Exhibit, Section, columns, ratio
from recommenders.names import SOURCES

GRADES = ("1 malformed", "2 not relevant", "3 partly relevant", "4 highly relevant")
PAPER_BINS = {"0–5": 5, "6–10": 10, "11–20": 20, "21–40": 40, "41–80": 80, "81–160": 160, "161+": np.inf}
MAX_AUTHORS = 10
MAX_FREQUENCY = 10
CHARTED_AREAS = 9


def describe_collection(analysis: Analysis) -> Section:
    people = analysis.study.researchers.annotate(papers=Count("authorships")).values_list("key", "area", "papers")
    papers = {key: (analysis.area_names[area], count) for key, area, count in people}
    exhibits = [_by_area(analysis, papers), _papers_each(analysis, papers), *_authors(analysis), *_vocabulary(analysis)]
    if analysis.grades:
        exhibits += _grades(analysis)
    judgments = sum(map(len, analysis.grades.values()))
    summary = f"{len(analysis.grades):,} of {len(papers):,} researchers responded, with {judgments:,} judgments."
    return Section("collection", "The collection", summary, exhibits)


def bin_papers(counts: Iterable[int]) -> np.ndarray:
    """Each count's place in PAPER_BINS."""
    return np.searchsorted(list(PAPER_BINS.values()), list(counts))


def _by_area(analysis: Analysis, papers: Mapping[str, tuple[str, int]]) -> Exhibit:
    reached = funnel.stages()
    given = analysis.study.researchers.filter(reached["invited"] | reached["consented"])
    invited = {*given.values_list("key", flat=True), *(pool.key for pool in analysis.collection.pools)}
    members: dict[str, list[str]] = {name: [] for name in analysis.area_names.values()}
    for key, (area, _) in papers.items():
        members[area].append(key)

    def row(label: str, keys: list[str]) -> list[object]:
        asked, answered = invited.intersection(keys), [key for key in keys if key in analysis.grades]
        grades = Counter(grade for key in answered for grade in analysis.grades[key].values())
        return [
            *(label, len(keys), len(asked), len(answered), ratio(len(answered), len(asked))),
            *(ratio(sum(papers[key][1] for key in group), len(group)) for group in (asked, answered)),
            *(ratio(grades[grade], len(answered)) for grade in (3, 4)),
        ]

    return Exhibit(
        "researchers",
        "Researchers by area",
        "Invited means that the link was mailed, exported or used. The last two columns give tags per respondent.",
        [
            Column("Area"),
            *columns("count", ["Researchers", "Invited", "Respondents"]),
            Column("Response rate", "percent"),
            *columns("mean", ["Papers per invited", "Papers per respondent", "Partly relevant", "Highly relevant"]),
        ],
        [*(row(area, keys) for area, keys in members.items() if len(members) > 1), row("All", list(papers))],
    )


def _distribution(labels: Iterable[str], groups: Mapping[str, np.ndarray]) -> list[list[object]]:
    return [
        [label, *(ratio(int(counts[place]), int(counts.sum())) for counts in groups.values())]
        for place, label in enumerate(labels)
    ]


def _papers_each(analysis: Analysis, papers: Mapping[str, tuple[str, int]]) -> Exhibit:
    groups = {
        label: np.bincount(bin_papers(papers[key][1] for key in keys), minlength=len(PAPER_BINS))
        for label, keys in (("All researchers", papers), ("Respondents", analysis.grades))
    }
    return Exhibit(
        "publications",
        "Publications per researcher",
        f"n = {len(papers):,} researchers and {len(analysis.grades):,} respondents.",
        [Column("Publications"), *columns("percent", groups)],
        _distribution(PAPER_BINS, groups),
        "lines",
        "Share of researchers",
        folded=True,
    )


def _authors(analysis: Analysis) -> list[Exhibit]:
    with connection.cursor() as cursor:
        cursor.execute(
            """
            WITH written AS (
                SELECT p.id, least(cardinality(p.authors), %s) AS authors, r.area,
                       r.id IN (SELECT unnest(%s::bigint[])) AS responded
                FROM expertise_authorship a
                JOIN expertise_researcher r ON r.id = a.researcher_id
                JOIN expertise_publication p ON p.id = a.publication_id
                WHERE r.study_id = %s
            ), papers AS (
                SELECT area, authors, bool_or(responded) AS responded FROM written WHERE authors > 0
                GROUP BY GROUPING SETS ((id, authors), (id, authors, area))
            )
            SELECT area, authors, count(*), count(*) FILTER (WHERE responded) FROM papers GROUP BY area, authors
            """,
            [MAX_AUTHORS, [pool.researcher for pool in analysis.collection.finished], analysis.study.id],
        )
        found = cursor.fetchall()
    counts: dict[str | None, np.ndarray] = defaultdict(lambda: np.zeros((2, MAX_AUTHORS), int))
    for area, authors, *both in found:
        counts[analysis.area_names.get(area)][:, authors - 1] += both
    if not counts:
        return []
    everyone, respondents = counts.pop(None)
    areas = [area for area in dict.fromkeys(analysis.area_names.values()) if area in counts][:CHARTED_AREAS]
    labels = [*map(str, range(1, MAX_AUTHORS)), f"{MAX_AUTHORS}+"]
    note = f"n = {everyone.sum():,} papers whose authors are known, {respondents.sum():,} of them by respondents."
    views = [("authors", "Authors per paper", note, {"All researchers": everyone, "Respondents": respondents})]
    if len(areas) > 1:
        groups = {area: counts[area][0] for area in areas}
        views.append(("authors-by-area", "Authors per paper, by area", "All researchers of the largest areas.", groups))
    return [
        Exhibit(
            *(slug, title, note, [Column("Authors"), *columns("percent", groups)], _distribution(labels, groups)),
            chart="lines",
            axis="Share of papers",
            folded=True,
        )
        for slug, title, note, groups in views
    ]


def _vocabulary(analysis: Analysis) -> list[Exhibit]:
    generation = analysis.study.generations.newest()
    statistics = generation.statistics if generation else {}
    sources = {source: statistics[source] for source in SOURCES if statistics.get(source, {}).get("vocabulary")}
    if not sources:
        return []
    frequencies = range(1, MAX_FREQUENCY + 1)
    shares = [
        list(accumulate(each["frequencies"].get(str(n), 0) / each["vocabulary"] for n in frequencies))
        for each in sources.values()
    ]
    return [
        Exhibit(
            "vocabulary",
            "Vocabulary per source",
            "Distinct candidate tags in the newest generation.",
            [Column("Source"), Column("Tags", "count")],
            [[source, each["vocabulary"]] for source, each in sources.items()],
        ),
        Exhibit(
            "tag-frequency",
            "Tag frequency",
            "The share of a source's tags that are in at most so many publications.",
            [Column("Publications", "count"), *columns("percent", sources)],
            list(zip(frequencies, *shares, strict=True)),
            "lines",
            "Cumulative share of tags",
            folded=True,
        ),
    ]


def _grades(analysis: Analysis) -> list[Exhibit]:
    graded = analysis.grades.items()
    by_recommender = {
        name: Counter(grades.get(tag) for key, grades in graded for tag in run.get(key, ())[:10])
        for name, run in analysis.runs.items()
    }
    by_area: dict[str, Counter[int | None]] = {name: Counter() for name in analysis.areas}
    by_length: dict[int, Counter[int | None]] = defaultdict(Counter)
    for pool in analysis.collection.finished:
        by_area[analysis.area_names[pool.area]].update(pool.grades.values())
        for tag, grade in pool.grades.items():
            by_length[min(4, len(pool.texts[tag].split()))][grade] += 1
    lengths = {("1 word", "2 words", "3 words", "4 or more")[n - 1]: by_length[n] for n in sorted(by_length)}
    return [
        _grade_shares("Recommender", "The judged tags in each one's top ten.", by_recommender),
        _grade_shares("Area", "All of the respondents' judgments.", by_area),
        _grade_shares("Length", "Words are counted in the tag as it was shown.", lengths),
    ]


def _grade_shares(by: str, note: str, groups: Mapping[str, Counter[int | None]]) -> Exhibit:
    counts = {label: [grades[grade] for grade in (1, 2, 3, 4)] for label, grades in groups.items()}
    return Exhibit(
        f"grades-by-{by.lower()}",
        f"Grades by {by.lower()}",
        note,
        [Column(by), Column("Judgments", "count"), *columns("percent", GRADES)],
        [[label, sum(each), *(count / sum(each) for count in each)] for label, each in counts.items() if sum(each)],
        "shares",
        "Share of judgments",
        folded=True,
    )
