"""Writing the index's rows for a few researchers."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from expertise.bulk import copy_rows
from expertise.models.records import Authorship
from judging.models.generations import Profile, Ranking
from judging.models.pools import PooledTag
from recommenders.expert_finding import GENERATED_TAGS, fuse_rankings
from search.index.vectors import plain_tsvector, tsvector
from search.models import ExpertTag, FullText, Heading

PAIR_COLUMNS = ["study_id", "researcher_id", "authorship_id", "publication_id", "year", "vector"]
PAPER_FIELDS = [f"publication__{field}" for field in ("id", "year", "title", "venue", "abstract")]


def index_publications(study_id: int, researchers: Sequence[int]) -> None:
    headings, full_texts = [], []
    pairs = Authorship.objects.filter(researcher__in=researchers).order_by("id")
    for researcher, pair, keywords, publication, year, title, venue, abstract in pairs.values_list(
        "researcher", "id", "keywords", *PAPER_FIELDS
    ):
        row = (study_id, researcher, pair, publication, year or 0)
        heading, end = tsvector([(title, "A"), *((keyword, "B") for keyword in keywords), (venue, "C")])
        headings.append((*row, heading))
        if abstract:
            full_texts.append((*row, f"{heading} {tsvector([(abstract, '')], end)[0]}"))
    for model, rows in ((Heading, headings), (FullText, full_texts)):
        model.objects.filter(researcher__in=researchers).delete()
        copy_rows(model, PAIR_COLUMNS, rows)


def index_tags(study_id: int, profiles: dict[int, int | None]) -> None:
    """For each researcher, the best tags of the given profile and every tag of their pools."""
    generated = _generated_tags([profile for profile in profiles.values() if profile])
    rows: list[tuple[int, str, str, int | None, int | None]] = []
    pooled = set()
    for researcher, judgment, tag, text in PooledTag.objects.filter(pool__researcher__in=list(profiles)).values_list(
        "pool__researcher", "id", "tag", "text"
    ):
        rank = generated[researcher, tag][1] if (researcher, tag) in generated else None
        rows.append((researcher, tag, text, rank, judgment))
        pooled.add((researcher, tag))
    rows += [(*pair, *found, None) for pair, found in generated.items() if pair not in pooled]

    ExpertTag.objects.filter(researcher__in=list(profiles)).delete()
    vector = lru_cache(maxsize=None)(plain_tsvector)
    copy_rows(
        ExpertTag,
        ["study_id", "researcher_id", "tag", "text", "rank", "judgment_id", "vector"],
        ((study_id, *row, vector(row[2])) for row in rows),
    )


def _generated_tags(profiles: list[int]) -> dict[tuple[int, str], tuple[str, int]]:
    """Text and rank, by researcher and tag."""
    rankings: dict[int, dict[str, list[str]]] = defaultdict(dict)
    for profile, name, tags in Ranking.objects.filter(profile__in=profiles).values_list(
        "profile", "recommender", "tags"
    ):
        rankings[profile][name] = tags
    return {
        (researcher, tag): (tags[tag][0], rank)
        for profile, researcher, tags in Profile.objects.filter(id__in=profiles).values_list("id", "researcher", "tags")
        for rank, tag in enumerate(fuse_rankings(rankings[profile])[:GENERATED_TAGS])
    }
