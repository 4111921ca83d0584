"""What the report's sections share: each respondent's figures, worked out once."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from expertise.models.studies import Study
from judging.collection import Collection, Grades, as_qrels
from judging.models.generations import Profile
from judging.reporting.exhibits import Column, Exhibit, columns
from recommenders.metrics.completeness import as_bits, coverage, overlap
from recommenders.metrics.effectiveness import MEASURES, score_depths, score_run
from recommenders.metrics.significance import estimate

DEPTH = 50
MAX_AREAS = 30
NO_AREA, OTHER_AREAS = "No area given", "Other areas"


class Papers(NamedTuple):
    """What respondents' profiles say about their papers and tags."""

    counts: np.ndarray
    coverage: dict[str, np.ndarray]
    overlap: dict[str, np.ndarray]
    patterns: list[tuple[str, str, bool]]


class Analysis:
    """Every array has a row for each respondent, which is NaN where a recommender must not be scored on them."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.collection = Collection(study)
        self.grades = self.collection.respondents
        self.qrels = as_qrels(self.grades)
        self.added, self.trainers = self.collection.added, self.collection.trainers
        scored = [n for n in self.collection.recommenders if not self.trainers.get(n, set()).issuperset(self.grades)]
        self.runs = {name: self.collection.run(name) for name in scored}
        self.uploaded = [name for name in self.runs if name in self.added and not self.added[name].model]

    def mask(self, recommender: str, grades: Grades, values: np.ndarray) -> np.ndarray:
        if trainers := self.trainers.get(recommender):
            values[np.array([key in trainers for key in grades], bool)] = np.nan
        return values

    @cached_property
    def scores(self) -> dict[str, dict[str, np.ndarray]]:
        """By measure, then by recommender."""
        found = {name: score_run(self.qrels, run) for name, run in self.runs.items()}
        scores = {m: {name: self.mask(name, self.qrels, found[name][m]) for name in found} for m in MEASURES}
        return scores | {"Judged@10": {name: curve[:, 9] for name, curve in self.curves[1].items()}}

    def ndcg(self, recommender: str, qrels: Grades) -> np.ndarray:
        """nDCG@10 under other qrels."""
        run = {key: tags[:10] for key, tags in self.runs[recommender].items()}
        return self.mask(recommender, qrels, score_run(qrels, run, ["nDCG@10"])["nDCG@10"])

    @cached_property
    def curves(self) -> list[dict[str, np.ndarray]]:
        """nDCG@k and Judged@k."""
        found = {name: score_depths(self.qrels, run, DEPTH) for name, run in self.runs.items()}
        return [{name: self.mask(name, self.qrels, both[which]) for name, both in found.items()} for which in (0, 1)]

    @cached_property
    def area_names(self) -> dict[str, str]:
        """What the report calls each area, largest first. Past a limit, the smallest share a name."""
        sizes = Counter(self.study.researchers.values_list("area", flat=True))
        ordered = sorted(sizes, key=lambda area: (-sizes[area], area))
        return {area: (area or NO_AREA) if n < MAX_AREAS else OTHER_AREAS for n, area in enumerate(ordered)}

    @cached_property
    def areas(self) -> dict[str, np.ndarray]:
        """Which respondents each area has, if any."""
        own = np.array(list({pool.key: self.area_names[pool.area] for pool in self.collection.finished}.values()))
        return {name: own == name for name in dict.fromkeys(self.area_names.values()) if name in own}

    @cached_property
    def papers(self) -> Papers:
        count = len(self.grades)
        rows = {key: row for row, key in enumerate(self.grades)}
        names = [name for name in self.runs if name not in self.uploaded]
        found = Papers(
            np.zeros(count, int),
            {name: self.mask(name, self.grades, np.zeros((count, DEPTH))) for name in names},
            {name: np.full(count, np.nan) for name in names},
            [],
        )
        pools = {pool.profile: pool for pool in self.collection.finished}
        profiles = Profile.objects.filter(id__in=list(pools)).order_by("id").values_list("id", "papers", "tags")
        for profile, papers, tags in profiles.iterator(200):
            pool = pools[profile]
            found.patterns.extend((tags[t][1], pool.texts[t], g == 1) for t, g in pool.grades.items() if t in tags)
            if found.counts[row := rows[pool.key]]:
                continue
            found.counts[row] = len(papers)
            bits = {tag: as_bits(behind) for tag, (_, _, behind) in tags.items()}
            for name in names:
                if ranked := self.runs[name].get(pool.key):
                    supports = [bits.get(tag, 0) for tag in ranked[:DEPTH]]
                    found.coverage[name][row] = coverage(supports, len(papers), DEPTH)
                    found.overlap[name][row] = overlap(supports[:10])
        return found


def by_depth(slug: str, title: str, note: str, axis: str, curves: Mapping[str, np.ndarray]) -> Exhibit:
    rows = [[k + 1, *(estimate(values[:, k]) for values in curves.values())] for k in range(DEPTH)]
    return Exhibit(
        slug, title, note, [Column("k", "count"), *columns("estimate", curves)], rows, "lines", axis, folded=True
    )
