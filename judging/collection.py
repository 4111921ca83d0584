"""A study's test collection in memory: who judged what, and the rankings that their pools kept."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from sys import intern
from typing import NamedTuple

import numpy as np
from django.db import connection, transaction
from django.db.models import Q

from expertise.models.studies import Study
from judging.learning.trainers import find_trainers
from judging.models.findings import AddedRecommender
from judging.models.generations import Generation, Ranking
from judging.models.pools import GAINS, Pool, PooledTag, PoolQuerySet
from recommenders.learning.features import build_features
from recommenders.learning.lists import Lists
from recommenders.names import BUILT_IN

Grades = dict[str, dict[str, int]]
"""By researcher's key, then by tag id, both sorted."""


class JudgedPool(NamedTuple):
    id: int
    key: str
    researcher: int
    area: str
    round: int
    profile: int
    generation: int
    finished: bool
    flagged: bool
    simulated: bool
    grades: dict[str, int]
    texts: dict[str, str]  # of every pooled tag, rated or not


class KeptRanking(NamedTuple):
    tags: list[str]
    scores: Sequence[float]


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the same data, although researchers go on judging."""
    outermost = not connection.in_atomic_block
    with transaction.atomic():
        if outermost:
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield


class Collection:
    """The pools that hold a grade, out of those given or else of the whole study."""

    def __init__(self, study: Study, pools: PoolQuerySet | None = None) -> None:
        self.study = study
        chosen = (Pool.objects.of(study) if pools is None else pools).judged()
        rows = chosen.values_list(
            *("id", "researcher__key", "researcher", "researcher__area", "round", "profile", "profile__generation"),
            *(Q(finished_at__isnull=False), Pool.FLAGGED, "simulated"),  # type: ignore[arg-type]
        )
        by_id = {row[0]: JudgedPool._make([*row, {}, {}]) for row in rows}
        tags = PooledTag.objects.filter(pool__in=list(by_id)).values_list("pool", "tag", "text", "judgment__grade")
        for pool, tag, text, grade in tags.iterator(20_000):
            by_id[pool].texts[intern(tag)] = text
            if grade:
                by_id[pool].grades[intern(tag)] = grade
        self.pools = sorted((pool for pool in by_id.values() if pool.grades), key=lambda pool: (pool.key, pool.round))

    def grades(self, keep: Callable[[JudgedPool], bool] = lambda pool: True) -> Grades:
        found: Grades = defaultdict(dict)
        for pool in filter(keep, self.pools):
            found[pool.key] |= pool.grades
        return {key: dict(sorted(grades.items())) for key, grades in found.items()}

    @cached_property
    def finished(self) -> list[JudgedPool]:
        return [pool for pool in self.pools if pool.finished]

    @cached_property
    def respondents(self) -> Grades:
        return self.grades(lambda pool: pool.finished)

    @property
    def simulated(self) -> int:
        """How many respondents' grades were made up."""
        return len({pool.key for pool in self.finished if pool.simulated})

    @cached_property
    def texts(self) -> dict[str, dict[str, str]]:
        """Each researcher's pooled tags as they were shown."""
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for pool in self.pools:
            found[pool.key] |= pool.texts
        return found

    @cached_property
    def rankings(self) -> dict[str, dict[str, KeptRanking]]:
        """By researcher's key, then by recommender."""
        found: dict[str, dict[str, KeptRanking]] = {pool.key: {} for pool in self.pools}
        kept = Ranking.objects.pooled(self.study).filter(profile__researcher__in={p.researcher for p in self.pools})
        for key, name, tags, scores in kept.values_list("profile__researcher__key", "recommender", "tags", "scores"):
            found[key][name] = KeptRanking(list(map(intern, tags)), scores)
        return found

    @cached_property
    def generations(self) -> dict[int, Generation]:
        return Generation.objects.in_bulk({pool.generation for pool in self.pools})

    @cached_property
    def recommenders(self) -> list[str]:
        """Also those that were asked for tags and had none for anybody."""
        asked = {name for each in self.generations.values() for name in each.settings.get("recommenders", ())}
        return in_order(asked.union(*self.rankings.values(), self.added))

    @cached_property
    def added(self) -> dict[str, AddedRecommender]:
        return {each.name: each for each in self.study.added_recommenders.all()}

    @cached_property
    def trainers(self) -> dict[str, set[str]]:
        """The keys of those on whom each added recommender must not be scored."""
        keys = {pool.researcher: pool.key for pool in self.pools}
        judges = self.study.researchers.filter(id__in=list(keys))
        return {name: {keys[n] for n in find_trainers(each.trainers, judges)} for name, each in self.added.items()}

    def run(self, recommender: str) -> dict[str, list[str]]:
        return {key: each[recommender].tags for key, each in self.rankings.items() if recommender in each}

    def lists(self, grades: Grades, recommenders: Sequence[str]) -> Lists:
        """The judged tags as candidates, with these recommenders' scores as features."""
        features = [build_features(self.rankings[key], recommenders, list(tags)) for key, tags in grades.items()]
        return Lists(
            list(grades),
            np.array([len(tags) for tags in grades.values()], int),
            np.concatenate([np.zeros((0, len(recommenders)), np.float32), *features]),
            np.array([GAINS[grade] for tags in grades.values() for grade in tags.values()], int),
        )


def as_qrels(grades: Grades) -> Grades:
    return {key: {tag: GAINS[grade] for tag, grade in tags.items()} for key, tags in grades.items()}


def in_order(recommenders: Iterable[str]) -> list[str]:
    names = set(recommenders)
    return [name for name in BUILT_IN if name in names] + sorted(names.difference(BUILT_IN))
