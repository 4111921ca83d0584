import secrets

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from expertise.models.records import Researcher
from expertise.models.studies import Study


def new_token() -> str:
    """128 random bits, in characters that no mail program takes for punctuation."""
    return secrets.token_hex(16)


class Consent(models.Model):
    """One wording of the introduction and the scale, as someone saw it when they agreed."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="consents")
    version = models.TextField()
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_consent_per_version", fields=["study", "version"])]


class Invitation(models.Model):
    """A researcher's personal link, and what they chose and told us through it."""

    researcher = models.OneToOneField(Researcher, models.CASCADE, related_name="invitation")
    token = models.TextField(unique=True, default=new_token)
    unsubscribe_token = models.TextField(unique=True, default=new_token)
    revoked = models.BooleanField(db_default=False)
    opted_out = models.BooleanField(db_default=False, help_text="They want no more mail. The link still works.")
    language = models.TextField(blank=True, db_default="", help_text="Their own choice, which outranks the import's.")
    consent = models.ForeignKey(Consent, models.RESTRICT, null=True)
    consented_at = models.DateTimeField(null=True)
    listed = models.BooleanField(db_default=False, help_text="They chose to appear in the public directory.")
    missing_tags = ArrayField(models.TextField(), default=list, blank=True)
    comment = models.TextField(blank=True, db_default="")

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="consent_has_time_and_text",
                condition=Q(consent__isnull=True, consented_at__isnull=True)
                | Q(consent__isnull=False, consented_at__isnull=False),
            )
        ]

    @property
    def path(self) -> str:
        return f"/r/{self.token}/"

    @property
    def unsubscribe_path(self) -> str:
        return f"/unsubscribe/{self.unsubscribe_token}"

    def spoken_language(self, study: Study) -> str:
        """Their own choice, or the import's, or the study's: the first that Perito speaks."""
        wishes = (self.language, self.researcher.language[:2].lower(), study.language)
        return next((code for code in wishes if code in dict(settings.LANGUAGES)), "en")
