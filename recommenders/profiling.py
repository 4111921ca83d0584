"""From bibliographies to profiles. `build_profiles` does in one call what a study's workers do in stages."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from recommenders import statistics
from recommenders.fusion.network import Network, shipped_network
from recommenders.fusion.ranking import Topics
from recommenders.fusion.usage import weigh_grammar
from recommenders.fusion.verdicts import Verdicts
from recommenders.names import BUILT_IN, PERITO, SOURCES
from recommenders.normal_form import id_of_key
from recommenders.pipelines import available_pipelines
from recommenders.pooling import pool
from recommenders.records import Bibliography, Profile, Tag
from recommenders.statistics import Statistics
from recommenders.text.analysis import Analysis, analyse
from recommenders.text.candidates import Candidates
from recommenders.text.grammar import is_well_formed, pattern_name
from recommenders.text.spelling import Speller
from recommenders.text.tagger import check_patterns
from recommenders.thesis import METHODS, Scored, gather_evidence

# Dropping a malformed tag brings others within the pool's reach, which are checked in turn.
_CHECKS = 2


@dataclass(frozen=True)
class Settings:
    recommenders: Sequence[str] = BUILT_IN
    depth: int = 50
    pool_size: int = 60
    malformed_patterns: Collection[str] = ()
    pipelines: Collection[str] = field(default_factory=available_pipelines)  # the languages to use trained ones for
    network: Network = field(default_factory=shipped_network, repr=False)

    def __post_init__(self) -> None:
        if unknown := [name for name in self.recommenders if name not in BUILT_IN]:
            raise ValueError(f"There is no recommender named '{unknown[0]}'. Choose from {', '.join(BUILT_IN)}.")
        if self.depth < 1 or self.pool_size < 1:
            raise ValueError("Depth and pool size must be at least 1.")


class Profiler:
    """Ranks one researcher's tags at a time, given the whole study's statistics and grades."""

    def __init__(self, study: Statistics, settings: Settings, verdicts: Verdicts) -> None:
        self.study = study
        self.settings = settings
        self.verdicts = verdicts
        self.speller = Speller(study["cases"])
        self.depth = max(settings.depth, settings.pool_size)

    def profile(self, analysis: Analysis, judge: int) -> Profile:
        """`judge` is the researcher's number in the verdicts."""
        settings = self.settings
        candidates = Candidates(analysis, settings.malformed_patterns)
        topics = Topics(candidates, self.study["usage"], settings.network, self.verdicts, judge, self.depth)
        vouched, unfinished = weigh_grammar(candidates, self.study["usage"])
        allowed = candidates.well_formed & ~unfinished
        patterns: dict[int, str] = {}
        rankings = self._rank(candidates, topics, allowed)
        for _ in range(_CHECKS if set(settings.pipelines) & set(analysis.languages) else 0):
            ranked = {name: tags.tolist() for name, (tags, _) in rankings.items()}
            reach = pool(ranked, settings.pool_size, depth=settings.depth)
            doubtful = np.array([tag for tag in reach if not vouched[tag]], dtype=np.intp)
            checked = check_patterns(candidates, doubtful, settings.pipelines)
            patterns |= {tag: pattern_name(*pattern) for tag, pattern in checked.items()}
            malformed = [
                tag
                for tag, pattern in checked.items()
                if not is_well_formed(*pattern) or patterns[tag] in settings.malformed_patterns
            ]
            if not malformed:
                break
            allowed[malformed] = False
            rankings = self._rank(candidates, topics, allowed)
        profile = self._describe(candidates, self._without_spare_reserves(rankings), patterns)
        profile.prior = list(map(id_of_key, topics.prior))
        return profile

    def _rank(self, candidates: Candidates, topics: Topics, allowed: np.ndarray) -> dict[str, Scored]:
        """`perito` is ranked even where it is not pooled, because the profile page shows its topics."""
        rankings: dict[str, Scored] = {}
        for source, name in enumerate(SOURCES):
            if methods := [method for method in METHODS if f"{method}-{name}" in self.settings.recommenders]:
                evidence = gather_evidence(candidates, source, allowed, partial(statistics.idf, self.study[name]))
                rankings |= {f"{method}-{name}": METHODS[method](evidence, self.depth) for method in methods}
        return rankings | {PERITO: topics.rank(allowed)}

    def _describe(self, candidates: Candidates, rankings: dict[str, Scored], patterns: dict[int, str]) -> Profile:
        analysis, profile = candidates.analysis, Profile()
        numbers = sorted({tag for tags, _ in rankings.values() for tag in tags.tolist()})
        tags = np.array(numbers, dtype=np.intp)
        ids = dict(zip(numbers, map(id_of_key, candidates.keys[tags].tolist()), strict=True))
        texts, examples = self.speller.spell(candidates, tags)
        languages = [analysis.languages[place] for place in candidates.language[examples].tolist()]
        by_rule = map(pattern_name, candidates.pattern[examples].tolist(), languages)
        for tag, text, pattern, papers in zip(numbers, texts, by_rule, candidates.publications_of(tags), strict=True):
            profile.tags[ids[tag]] = Tag(text, patterns.get(tag, pattern), papers)
        lists = {
            name: list(zip(map(ids.__getitem__, ranked.tolist()), scores.astype(float).tolist(), strict=True))
            for name, (ranked, scores) in rankings.items()
        }
        profile.topics = lists[PERITO]
        for name in filter(self.settings.recommenders.__contains__, lists):
            profile.rankings[name] = lists[name][: self.settings.depth]
            profile.reserves[name] = lists[name][self.settings.depth : self.depth]
        return profile

    def _without_spare_reserves(self, rankings: dict[str, Scored]) -> dict[str, Scored]:
        """Tags below the study's depth are kept only if those above are too few for a pool."""
        depth, pooled = self.settings.depth, [rankings[name][0] for name in self.settings.recommenders]
        if len({tag for tags in pooled for tag in tags[:depth].tolist()}) < self.settings.pool_size:
            return rankings
        cut = {name: (tags[:depth], scores[:depth]) for name, (tags, scores) in rankings.items()}
        return cut | {PERITO: rankings[PERITO]}


def count_study(analyses: Sequence[Analysis]) -> Statistics:
    def with_shared() -> Iterator[tuple[Analysis, set[int]]]:
        seen: set[int] = set()
        for analysis in analyses:
            own = set(analysis.publications.tolist())
            yield analysis, own & seen
            seen |= own

    return statistics.merge([statistics.count(with_shared())], len(analyses))[0]


def build_profiles(
    bibliographies: Mapping[str, Bibliography],
    settings: Settings | None = None,
    grades: Mapping[str, Mapping[str, int]] | None = None,
) -> dict[str, Profile]:
    """Every researcher's profile, under the same name as their bibliography, as are their grades by tag id."""
    analyses = {name: analyse(bibliographies[name]) for name in sorted(bibliographies)}
    if not analyses:
        return {}
    judges = {name: number for number, name in enumerate(analyses)}
    study, settings = count_study(list(analyses.values())), settings or Settings()
    ungraded, verdicts = Profiler(study, settings, Verdicts.of()), []
    for name, own in (grades or {}).items():
        before = ungraded.profile(analyses[name], judges[name])
        verdicts += [(judges[name], tag, grade, before.place_of(tag)) for tag, grade in own.items()]
    profiler = Profiler(study, settings, Verdicts.of(verdicts))
    return {name: profiler.profile(analyses[name], judges[name]) for name in bibliographies}
