from datetime import date, timedelta
from typing import Any

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

SLUG = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,49}$"
SMALL_STUDY = 200


def last_open_date() -> date:
    """A closing date lasts until it has ended everywhere on Earth."""
    return (timezone.now() - timedelta(hours=12)).date()


class StudyQuerySet(models.QuerySet["Study"]):
    def run_by(self, admin: Any) -> "StudyQuerySet":
        """The first admin operates the installation and sees every study; the others see their own."""
        return self.all() if admin.is_superuser else self.filter(admins=admin)


class Study(models.Model):
    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=200, blank=True)
    admins = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="studies", blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    fictional = models.BooleanField(default=False)

    # What researchers are told.
    organiser = models.CharField(max_length=200, blank=True)
    purpose = models.TextField(max_length=2000, blank=True)
    contact = models.EmailField(blank=True)
    language = models.CharField(max_length=8, default="en")
    closes_on = models.DateField(null=True, blank=True)
    show_evidence = models.BooleanField(default=True)
    public_directory = models.BooleanField(default=False)

    # How tags are generated. An empty list of recommenders or types means all of them.
    pool_size = models.PositiveSmallIntegerField(default=60)
    depth = models.PositiveSmallIntegerField(default=50)
    recommenders = ArrayField(models.TextField(), default=list, blank=True)
    publication_types = ArrayField(models.TextField(), default=list, blank=True)
    first_year = models.PositiveSmallIntegerField(null=True, blank=True)
    last_year = models.PositiveSmallIntegerField(null=True, blank=True)
    malformed_patterns = ArrayField(models.TextField(), default=list, blank=True)
    seed = models.PositiveIntegerField(default=0)

    objects = StudyQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(name="study_slug", condition=Q(slug__regex=SLUG)),
            models.CheckConstraint(
                name="study_sizes",
                condition=Q(pool_size__range=(1, 500), depth__range=(1, 500)),
                violation_error_message="Pool size and depth must be between 1 and 500.",
            ),
            models.CheckConstraint(
                name="study_years",
                condition=Q(first_year__lte=F("last_year")),
                violation_error_message="The first year must not come after the last.",
            ),
        ]

    def __str__(self) -> str:
        return self.title or self.slug

    def get_absolute_url(self) -> str:
        return reverse("study", args=[self.slug])

    @property
    def is_small(self) -> bool:
        """A page of a small study works out what it lacks while the admin waits. A larger one's asks a worker."""
        return self.researchers.count() <= SMALL_STUDY

    @property
    def closed(self) -> bool:
        return self.closes_on is not None and self.closes_on < last_open_date()


class Event(models.Model):
    """Who sent, exported or deleted what. It outlives the study, and names no researcher."""

    study = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="events")
    study_slug = models.TextField()
    actor = models.TextField()
    action = models.TextField()
    at = models.DateTimeField(auto_now_add=True)


class Withdrawal(models.Model):
    """All that is left of someone who withdrew: the keyed hash of one of their identifiers."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="withdrawals")
    digest = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_withdrawal", fields=["study", "digest"])]
