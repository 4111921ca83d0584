from django.db import models

from expertise.models.records import Publication
from expertise.models.studies import Study


class Answer(models.Model):
    """What a service said about a DOI or a reference, so that nobody asks it again for a while."""

    service = models.TextField()
    question = models.TextField(help_text="A DOI, or the hash of a reference.")
    works = models.JSONField(help_text="Empty if the service knows of none.")
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_answer", fields=["service", "question"])]


class SuggestionQuerySet(models.QuerySet["Suggestion"]):
    def open_in(self, study: Study) -> "SuggestionQuerySet":
        return self.filter(publication__study=study, publication__doi="", dismissed=False)


class Suggestion(models.Model):
    """A DOI that may be this publication's, for the admin to decide."""

    publication = models.ForeignKey(Publication, models.CASCADE, related_name="suggestions", db_index=False)
    doi = models.TextField()
    work = models.JSONField()
    dismissed = models.BooleanField(default=False)

    objects = SuggestionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_suggestion", fields=["publication", "doi"])]
