from django.db import models
from django.db.models import F, OuterRef, Q, Subquery
from django.db.models.lookups import IsNull

from expertise.models.records import Researcher
from expertise.models.studies import Study
from judging.models.generations import Profile

# The gain that qrels give each grade.
GAINS = {1: 0, 2: 0, 3: 1, 4: 2}


class PoolQuerySet(models.QuerySet["Pool"]):
    def of(self, study: Study) -> "PoolQuerySet":
        return self.filter(researcher__study=study)

    def finished(self) -> "PoolQuerySet":
        return self.filter(finished_at__isnull=False)

    def flagged(self) -> "PoolQuerySet":
        return self.filter(Pool.FLAGGED)

    def judged(self) -> "PoolQuerySet":
        """Those that hold a grade or are finished. The first two tests spare most pools the slow third."""
        graded = Judgment.objects.filter(pooled_tag__pool=OuterRef("id"), grade__isnull=False).values("grade")[:1]
        unfinished = Q(opened_at__isnull=False) & Q(IsNull(Subquery(graded), False))
        return self.filter(Q(finished_at__isnull=False) | unfinished)

    def open_to(self, researcher_id: int) -> "Pool | None":
        """What the personal link shows: the latest round that was handed out, or else the first."""
        return self.filter(Q(frozen_at__isnull=False) | Q(round=1), researcher=researcher_id).order_by("round").last()


class Pool(models.Model):
    """The tags that one researcher is asked about in one round. Generations replace it until it is frozen."""

    FLAGGED = Q(one_grade=True) | Q(too_fast=True)

    researcher = models.ForeignKey(Researcher, models.CASCADE, related_name="pools", db_index=False)
    round = models.PositiveSmallIntegerField(db_default=1)
    profile = models.OneToOneField(Profile, models.RESTRICT, related_name="pool")
    frozen_at = models.DateTimeField(null=True)
    exported_at = models.DateTimeField(null=True, help_text="When its link first left for a mail merge.")
    opened_at = models.DateTimeField(null=True, help_text="When its owner pressed start.")
    finished_at = models.DateTimeField(null=True, help_text="When its owner first pressed finish.")
    one_grade = models.BooleanField(db_default=False)
    too_fast = models.BooleanField(db_default=False)
    simulated = models.BooleanField(db_default=False, help_text="Its grades were made up by a program.")

    objects = PoolQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_pool_per_round", fields=["researcher", "round"]),
            models.CheckConstraint(
                name="used_pools_are_frozen",
                condition=Q(frozen_at__isnull=False)
                | Q(exported_at__isnull=True, opened_at__isnull=True, finished_at__isnull=True),
            ),
        ]


class PooledTag(models.Model):
    pool = models.ForeignKey(Pool, models.CASCADE, related_name="tags", db_index=False)
    position = models.SmallIntegerField(help_text="In the shuffled order of the page.")
    tag = models.TextField(help_text="The tag's id.")
    text = models.TextField(help_text="The tag as shown.")
    evidence_seen_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="a_tag_once_per_pool", fields=["pool", "tag"]),
            models.CheckConstraint(name="tag_id_has_no_space", condition=Q(tag__regex=r"^\S+$")),
        ]


class JudgmentQuerySet(models.QuerySet["Judgment"]):
    def of(self, pools: models.QuerySet[Pool]) -> "JudgmentQuerySet":
        """The grades that stand in these pools."""
        return self.filter(pooled_tag__pool__in=pools, grade__isnull=False)

    def latest_per_tag(self) -> "JudgmentQuerySet":
        """One for each researcher and tag, in that order, should two rounds hold the same tag."""
        pair = ("pooled_tag__pool__researcher__key", "pooled_tag__tag")
        return self.order_by(*pair, F("seq").desc()).distinct(*pair)


class Judgment(models.Model):
    """A cleared rating stays as a row with no grade, so that a late request cannot bring the old grade back."""

    pooled_tag = models.OneToOneField(PooledTag, models.PROTECT, primary_key=True, related_name="judgment")
    grade = models.SmallIntegerField(null=True)
    seq = models.BigIntegerField(help_text="The click's time in epoch milliseconds. The highest wins.")
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()

    objects = JudgmentQuerySet.as_manager()

    class Meta:
        constraints = [models.CheckConstraint(name="four_point_scale", condition=Q(grade__range=(1, 4)))]
