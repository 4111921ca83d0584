from django.contrib.postgres.fields import ArrayField
from django.db import models

from expertise.models.records import Authorship, Description, Researcher
from expertise.models.studies import Study


class Record(Description):
    """What one source said of one researcher's paper. Publications and their keywords are derived from these."""

    authorship = models.ForeignKey(Authorship, models.CASCADE, related_name="records")
    keywords = ArrayField(models.TextField(), default=list)
    digest = models.BigIntegerField(help_text="Of all the fields, so that a repeated record is known at once.")
    title_key = models.BigIntegerField(db_index=True)
    format = models.TextField()
    source = models.TextField(help_text="The file's path, or the service's name.")
    series = models.TextField(help_text="The source of the first version of that file.")
    corrected = ArrayField(models.TextField(), db_default=[], help_text="The fields that a later version changed.")


class Doubt(models.Model):
    """An author in a bibliography who may or may not be one of the study's researchers."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="doubts", db_index=False)
    digest = models.BigIntegerField(help_text="Of the paper and the author's name.")
    author = models.TextField()
    candidates = ArrayField(models.BigIntegerField())
    work = models.JSONField()
    source = models.TextField()
    format = models.TextField()
    settled = models.BooleanField(default=False)
    researcher = models.ForeignKey(Researcher, models.CASCADE, null=True, help_text="Whom the admin chose, if anyone.")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_doubt", fields=["study", "digest"])]
