from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from expertise.errors import Refusal
from expertise.models.records import Researcher
from expertise.models.studies import Study
from judging.models.pools import Pool, PoolQuerySet


@dataclass(frozen=True)
class Selection:
    """The part of a study that an export holds: by default, all of it."""

    study: Study
    researcher: str = ""
    recommender: str = ""
    finished_only: bool = False
    without_flagged: bool = False

    def __post_init__(self) -> None:
        if self.researcher and not self.study.researchers.filter(key=self.researcher).exists():
            raise Refusal(f"Nobody in “{self.study.slug}” has the id “{self.researcher}”.")

    @property
    def pools(self) -> PoolQuerySet:
        pools = Pool.objects.of(self.study)
        if self.researcher:
            pools = pools.filter(researcher__key=self.researcher)
        if self.without_flagged:
            pools = pools.filter(one_grade=False, too_fast=False)
        return pools.finished() if self.finished_only else pools

    @property
    def researchers(self) -> QuerySet[Researcher]:
        people = self.study.researchers.filter(Q(key=self.researcher) if self.researcher else Q())
        if self.without_flagged:
            people = people.exclude(id__in=Pool.objects.flagged().values("researcher"))
        return people.filter(id__in=self.pools.values("researcher")) if self.finished_only else people


def describe_pools(selection: Selection) -> str:
    counts = selection.pools.judged().aggregate(
        all=Count("id"),
        finished=Count("finished_at"),
        flagged=Count("id", filter=Pool.FLAGGED),
        made_up=Count("id", filter=Q(simulated=True)),
    )
    simulated = f" The grades in {counts['made_up']:,} of them are simulated." if counts["made_up"] else ""
    return (
        f"Pools with judgments: {counts['finished']:,} finished and {counts['all'] - counts['finished']:,} "
        f"unfinished, of which {counts['flagged']:,} flagged.{simulated}"
    )
