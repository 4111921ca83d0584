"""The index is derived from other tables and rebuilt by itself. Of all this, only experiments are anyone's work."""

from typing import Any

from django.conf import settings
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.urls import reverse

from expertise.models.records import Researcher
from expertise.models.studies import Study
from judging.models.pools import Judgment


@SearchVectorField.register_lookup
class Matches(models.Lookup):
    """Takes a tsquery as it is written. Django's own lookup would have Postgres split our terms again."""

    lookup_name = "matches"

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        (vector, _), (query, parameters) = (
            self.process_lhs(compiler, connection),
            self.process_rhs(compiler, connection),
        )
        return f"{vector} @@ {query}::tsquery", parameters


class Index(models.Model):
    """How far a study's index is. A sweep goes through its researchers in order and redoes those who changed."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="+")
    stamp = models.TextField(help_text="The study's researchers and generation when the latest sweep began.")
    hints = models.TextField(default="", help_text="Its last job and event then, which may have changed something.")
    cursor = models.BigIntegerField(null=True, help_text="The last researcher swept; null once the sweep has ended.")
    behind = models.BooleanField(default=False, help_text="The sweep under way is for a known change, or found one.")
    frequencies = models.JSONField(default=dict, help_text="Common term: the share of publications that have it.")


class IndexRow(models.Model):
    """No constraint ties it to its researcher, so that indexing can neither hold up nor fail a withdrawal."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    researcher = models.ForeignKey(Researcher, models.CASCADE, related_name="+", db_constraint=False)

    class Meta:
        abstract = True


class WordProfile(IndexRow):
    words = models.BinaryField(help_text="As recommenders.word_profiles packs them.")

    class Meta:
        indexes = [models.Index(name="word_profiles_by_study", fields=["study", "id"])]


class SearchedRow(IndexRow):
    vector = SearchVectorField()

    class Meta:
        abstract = True


class Expert(SearchedRow):
    """A researcher as indexed. The vector holds their name."""

    publications = models.IntegerField()
    publications_digest = models.TextField()
    tags_digest = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_expert", fields=["study", "researcher"])]
        indexes = [GinIndex(name="expert_terms", fields=["vector"])]


class ExpertTag(SearchedRow):
    """A tag that was generated for a researcher or put in their pool. Its grade is read from the judgment itself."""

    tag = models.TextField()
    text = models.TextField()
    rank = models.SmallIntegerField(null=True, help_text="Among their generated tags, from 0.")
    judgment = models.ForeignKey(
        Judgment, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    repeated = models.BooleanField(default=False, help_text="More than one of their pools has it, each with a row.")

    class Meta:
        indexes = [
            GinIndex(name="tag_terms", fields=["vector"]),
            models.Index(name="experts_by_tag", fields=["tag"]),
            models.Index(name="repeated_tags", fields=["study"], condition=models.Q(repeated=True)),
        ]


class PairRow(SearchedRow):
    authorship_id = models.BigIntegerField()
    publication_id = models.BigIntegerField()
    year = models.SmallIntegerField(help_text="0 if unknown.")

    class Meta:
        abstract = True


class Heading(PairRow):
    """Title (weight A), keywords (B) and venue (C) of a researcher-paper pair. Narrow, so quick to read in bulk."""

    class Meta:
        indexes = [GinIndex(name="heading_terms", fields=["vector"])]


class FullText(PairRow):
    """The heading and the abstract together, for pairs that have an abstract."""

    class Meta:
        indexes = [GinIndex(name="full_text_terms", fields=["vector"])]


class Source(models.TextChoices):
    RESEARCHERS = "researchers"
    PUBLICATIONS = "publications"
    WEB = "web"


class StoredResults(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="+")
    source = models.TextField(choices=Source)
    query = models.TextField()
    results = models.JSONField(help_text="In the engine's order, each with the fields of search.hits.Entry.")
    vectors = models.BinaryField(null=True, help_text="The results' embeddings, as little-endian 32-bit floats.")
    marks = models.JSONField(default=dict, help_text="A result's key: whether it is relevant.")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True


class Listing(StoredResults):
    """One admin's list of results, with their marks and the order that they last saw."""

    admin = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    area = models.TextField(blank=True)
    digest = models.TextField(help_text="Of the source, query and area.")
    method = models.TextField()
    order = models.JSONField(default=list, help_text="The results' keys.")
    history = models.JSONField(default=list, help_text="The method, marks and order before each change.")
    note = models.TextField(blank=True, help_text="What the web search said of missing results.")
    fetched_at = models.DateTimeField(null=True, help_text="When the web was last asked.")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_listing", fields=["study", "admin", "digest"])]


class Experiment(StoredResults):
    """A list that is labelled whole, to measure what feedback does to it. `marks` are those made before labelling."""

    labels = models.JSONField(default=dict, help_text="A result's key: whether it is relevant.")
    rankings = models.JSONField(default=dict, help_text="Kept from the last comparison: its marks and its orders.")

    def get_absolute_url(self) -> str:
        return reverse("experiment", args=[self.study.slug, self.id])

    @property
    def unlabelled(self) -> int:
        return len(self.results) - len(self.labels)
