from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from expertise.models.records import Researcher
from expertise.models.studies import Study


class Report(models.Model):
    """The latest analysis of a study, kept so that pages need not wait for it. It can always be made again."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="report")
    fingerprint = models.TextField(help_text="Of the data that it was made from.")
    content = models.JSONField()
    made_at = models.DateTimeField()


class Experiment(models.Model):
    """The latest cross-validation of the learners on a study's judgments."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="experiment")
    features = ArrayField(models.TextField(), help_text="The recommenders whose scores the models take, in order.")
    pools = ArrayField(models.BigIntegerField(), default=list, help_text="Those whose grades it used.")
    content = models.JSONField()
    made_at = models.DateTimeField(auto_now_add=True)


class TrainedModel(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="models", db_index=False)
    learner = models.TextField()
    model = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_model_per_learner", fields=["experiment", "learner"])]


class AddedRecommender(models.Model):
    """A trained model or an admin's own rankings, taking part beside the built-in recommenders."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="added_recommenders", db_index=False)
    name = models.TextField()
    origin = models.TextField(help_text="A few words on where it came from.")
    pooled = models.BooleanField(default=False, help_text="It gives tags to new pools. Otherwise it is only scored.")
    model = models.JSONField(null=True, help_text="Absent for uploaded rankings.")
    features = ArrayField(models.TextField(), default=list)
    trainers = ArrayField(
        models.TextField(), default=list, help_text="Keyed hashes of those whose grades made it. It never ranks them."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_added_recommender", fields=["study", "name"]),
            models.CheckConstraint(name="recommender_name_has_no_space", condition=Q(name__regex=r"^\S+$")),
        ]


class UploadedRanking(models.Model):
    recommender = models.ForeignKey(AddedRecommender, models.CASCADE, related_name="uploads", db_index=False)
    researcher = models.ForeignKey(Researcher, models.CASCADE, related_name="+")
    tags = ArrayField(models.TextField(), help_text="Texts, best first.")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_uploaded_ranking", fields=["recommender", "researcher"])]
