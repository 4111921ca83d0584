from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from expertise.models.jobs import Job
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


class Import(models.Model):
    """Uploaded files or fetched works, on their way through a preview into a study."""

    class State(models.TextChoices):
        READING = "reading"
        PREVIEWED = "previewed"
        DONE = "done"

    study = models.ForeignKey(Study, models.CASCADE, related_name="imports")
    label = models.TextField()
    actor = models.TextField()
    owner = models.TextField(blank=True, help_text="Who gets the bibliographies, if one researcher does.")
    only_add = models.BooleanField(default=False)
    columns = models.JSONField(default=dict, help_text="The admin's answers about tables' columns.")
    state = models.TextField(choices=State, default=State.READING)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    summary = models.TextField(blank=True)
    report = models.JSONField(default=dict)
    changed_at = models.DateTimeField(auto_now=True)

    def get_absolute_url(self) -> str:
        return reverse("import-report", args=[self.study.slug, self.id])


class Piece(models.Model):
    """A few megabytes of an import that waits: a file's bytes until a worker has read them, then only its records."""

    pending = models.ForeignKey(Import, models.CASCADE, related_name="pieces", db_index=False)
    file = models.BigIntegerField()
    document = models.IntegerField(help_text="Its number within an archive.")
    is_read = models.BooleanField()
    name = models.TextField()
    format = models.TextField(blank=True)
    data = models.BinaryField()

    class Meta:
        indexes = [models.Index(name="pieces_in_order", fields=["pending", "file", "document"])]
