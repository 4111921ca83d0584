from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from expertise.models.studies import Study


class PublicationType(models.TextChoices):
    ARTICLE = "article", "Journal article"
    CONFERENCE = "conference", "Conference paper"
    BOOK = "book", "Book"
    CHAPTER = "chapter", "Chapter"
    THESIS = "thesis", "Thesis"
    PREPRINT = "preprint", "Preprint"
    REPORT = "report", "Report"
    DATASET = "dataset", "Dataset"
    SOFTWARE = "software", "Software"
    PATENT = "patent", "Patent"
    OTHER = "other", "Other"


class Researcher(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="researchers")
    key = models.TextField(help_text="What exports call this researcher.")
    name = models.TextField()
    email = models.TextField(blank=True, db_default="")
    area = models.TextField(blank=True, db_default="")
    language = models.TextField(blank=True, db_default="")
    orcid = models.TextField(blank=True, db_default="")
    lattes_id = models.TextField(blank=True, db_default="")
    scopus_id = models.TextField(blank=True, db_default="")
    openalex_id = models.TextField(blank=True, db_default="")
    aliases = ArrayField(models.TextField(), default=list, db_default=[], blank=True, help_text="Names in bylines.")
    has_own_key = models.BooleanField(db_default=True, help_text="The admin gave the key; otherwise we made it.")
    from_admin = models.BooleanField(db_default=True, help_text="A roster gave the details, not a CV or a service.")
    source = models.TextField(blank=True, db_default="", help_text="The file that first named them.")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_researcher_per_key", fields=["study", "key"]),
            models.CheckConstraint(name="researcher_key_has_no_space", condition=Q(key__regex=r"^\S+$")),
        ]
        indexes = [models.Index(name="researcher_by_name", fields=["study", "name"])]

    def __str__(self) -> str:
        return self.name


class Description(models.Model):
    title = models.TextField()
    abstract = models.TextField(blank=True, db_default="")
    year = models.SmallIntegerField(null=True, blank=True)
    venue = models.TextField(blank=True, db_default="")
    doi = models.TextField(blank=True, db_default="")
    type = models.TextField(blank=True, db_default="", choices=PublicationType)
    language = models.TextField(blank=True, db_default="")
    authors = ArrayField(models.TextField(), default=list, blank=True)
    title_en = models.TextField(blank=True, db_default="", help_text="The English title of a work in another language.")
    publisher = models.TextField(blank=True, db_default="")

    class Meta:
        abstract = True


class Publication(Description):
    """Co-authors within a study share one, which has the fullest fields of all their records."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="publications")
    origins = models.JSONField(default=dict, db_default={}, help_text="The service that filled each enriched field.")

    class Meta:
        indexes = [models.Index(name="publication_by_doi", fields=["doi"], condition=~Q(doi=""))]


class Authorship(models.Model):
    """A researcher-paper pair, with the keywords that came with this researcher's own record."""

    researcher = models.ForeignKey(Researcher, models.CASCADE, related_name="authorships", db_index=False)
    publication = models.ForeignKey(Publication, models.CASCADE, related_name="authorships")
    keywords = ArrayField(models.TextField(), default=list, blank=True)
    keywords_origin = models.TextField(blank=True, db_default="", help_text="The service that gave them, if one did.")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_authorship", fields=["researcher", "publication"])]
