from django.db import models

from expertise.models.records import Researcher
from judging.models.generations import Generation


class StoredAnalysis(models.Model):
    """A researcher's texts as the recommenders read them, kept so that a later generation need not read them again."""

    researcher = models.OneToOneField(Researcher, models.CASCADE, primary_key=True, related_name="analysis")
    digest = models.TextField(help_text="Of the texts, and of the versions of whatever read them.")
    data = models.BinaryField()
    papers = models.JSONField(help_text="As in a profile.")
    checked = models.JSONField(default=list, help_text="[tag key, pattern] for each tag that a trained tagger saw.")


class Counts(models.Model):
    """One shard of the counts that a generation's steps hand to each other. Deleted when it finishes."""

    VERDICTS = -1  # In place of a shard: the study's grades as they stood when the generation began.

    generation = models.ForeignKey(Generation, models.CASCADE, related_name="counts", db_index=False)
    shard = models.IntegerField()
    chunk = models.IntegerField(null=True, help_text="None once the shard's chunks are merged.")
    data = models.BinaryField()

    class Meta:
        indexes = [models.Index(name="counts_by_shard", fields=["generation", "shard"])]
