from django.contrib.postgres.fields import ArrayField
from django.db import models

from expertise.models.records import Researcher
from expertise.models.studies import Study


class GenerationQuerySet(models.QuerySet["Generation"]):
    def newest(self) -> "Generation | None":
        return self.filter(finished_at__isnull=False).order_by("id").last()


class Generation(models.Model):
    """One run of the recommenders over a study. Later ones add to the record and never change it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="generations")
    follow_up = models.BooleanField(default=False)
    settings = models.JSONField(default=dict, help_text="The study's settings at the time, and its seed.")
    versions = models.JSONField(default=dict, help_text="Of Perito, the normal form and the language models.")
    statistics = models.JSONField(default=dict, help_text="Per source: its vocabulary, and tags by number of papers.")
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    objects = GenerationQuerySet.as_manager()


class Profile(models.Model):
    """What one generation found for one researcher, kept whatever becomes of their publications."""

    generation = models.ForeignKey(Generation, models.CASCADE, related_name="profiles", db_index=False)
    researcher = models.ForeignKey(Researcher, models.CASCADE, related_name="profiles")
    reason = models.TextField(blank=True, db_default="", help_text="Why there is no pool, or a short one.")
    papers = models.JSONField(default=list, help_text="[publication id, title, year] for each paper that counted.")
    tags = models.JSONField(default=dict, help_text="Tag id: [text as shown, POS pattern, [indexes into papers]].")
    topics = models.JSONField(default=list, db_default=[], help_text="[tag id, weight], in the order of `perito`.")
    prior = ArrayField(models.TextField(), default=list, db_default=[], help_text="Its first tags, before any grades.")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_profile", fields=["generation", "researcher"])]

    def papers_behind(self, tag: str) -> list[tuple[str, int | None]]:
        """Titles and years, newest first."""
        papers = [self.papers[index] for index in self.tags[tag][2]] if tag in self.tags else []
        return sorted(((title, year) for _, title, year in papers), key=lambda paper: (-(paper[1] or 0), paper[0]))


class RankingQuerySet(models.QuerySet["Ranking"]):
    def pooled(self, study: Study) -> "RankingQuerySet":
        """The rankings that pools were drawn from: for each researcher and recommender, the earliest round's."""
        return (
            self.filter(profile__researcher__study=study, profile__pool__isnull=False)
            .order_by("recommender", "profile__researcher__key", "profile__pool__round")
            .distinct("recommender", "profile__researcher__key")
        )


class Ranking(models.Model):
    profile = models.ForeignKey(Profile, models.CASCADE, related_name="rankings", db_index=False)
    recommender = models.TextField()
    tags = ArrayField(models.TextField(), help_text="Tag ids, best first.")
    scores = ArrayField(models.FloatField())

    objects = RankingQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_ranking", fields=["profile", "recommender"]),
            models.CheckConstraint(name="a_score_per_tag", condition=models.Q(tags__len=models.F("scores__len"))),
        ]
