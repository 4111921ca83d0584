"""The rankings of added recommenders: in each new generation, and beside those that older profiles already have."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import orjson
from django.db import connection
from django.db.models import Q
from django.utils import timezone

from expertise.bulk import copy_rows
from expertise.errors import Refusal
from expertise.jobs.planning import Postponed
from expertise.models.jobs import Job, Step
from expertise.models.records import Researcher
from expertise.studies import log_event
from judging.generating.reading import lock_researchers
from judging.learning.adding import find_added, require_unused
from judging.learning.trainers import find_trainers
from judging.models.findings import AddedRecommender, UploadedRanking
from judging.models.generations import Generation, Profile, Ranking
from recommenders.learning.features import Rankings, rank_with_model
from recommenders.learning.models import Model, load_model
from recommenders.normal_form import tag_id

if TYPE_CHECKING:
    from judging.generating.drafts import Draft

CHUNK = 500
Ranked = list[tuple[str, str | None, float]]
"""Each tag's id, its text unless a built-in recommender has it, and its score."""

_tag_id = lru_cache(maxsize=100_000)(tag_id)


class Ranker:
    """An added recommender, ready to rank these researchers."""

    def __init__(self, added: AddedRecommender, researchers: list[int]) -> None:
        self.added = added
        self.trainers = find_trainers(added.trainers, Researcher.objects.filter(id__in=researchers))
        self.uploads = dict(added.uploads.filter(researcher__in=researchers).values_list("researcher", "tags"))

    @cached_property
    def model(self) -> Model:
        try:
            return load_model(self.added.model or {})
        except ValueError as error:
            raise Refusal(f"{self.added.name}: {error}") from None

    def rank(self, researcher: int, rankings: Rankings, depth: int) -> Ranked:
        if researcher in self.trainers:
            return []
        if self.added.model:
            tags, scores = rank_with_model(self.model, self.added.features, rankings, depth)
            return [(tag, None, score) for tag, score in zip(tags, scores, strict=True)]
        texts: dict[str, str] = {}
        for text in self.uploads.get(researcher, ()):
            if len(texts) < depth:
                texts.setdefault(_tag_id(text), text)
        return [(tag, text, 1 / rank) for rank, (tag, text) in enumerate(texts.items(), 1)]


def rank_drafts(generation: Generation, drafts: list["Draft"]) -> None:
    for added in generation.study.added_recommenders.order_by("name"):
        ranker = Ranker(added, [draft.researcher for draft in drafts])
        pooled = generation.settings.get("added", {}).get(added.name, False)
        for draft in drafts:
            found = {name: ([t for t, _ in each], [s for _, s in each]) for name, each in draft.rankings.items()}
            draft.add(added.name, ranker.rank(draft.researcher, found, generation.settings["depth"]), pooled)


def add(step: Step) -> None:
    study = step.job.study
    with _between_generations(step.job):
        present = lock_researchers(list(study.researchers.values_list("id", flat=True)))
        in_use = Profile.objects.filter(
            Q(pool__isnull=False) | Q(generation=study.generations.newest()), researcher__study=study
        )
        profiles = list(in_use.order_by("id").values_list("id", "researcher", "generation__settings__depth"))
        for entry in orjson.loads(bytes(step.data or b"")):
            added = study.added_recommenders.create(**entry["fields"])
            rows = ((added.id, researcher, tags) for researcher, tags in entry["rankings"] if researcher in present)
            copy_rows(UploadedRanking, ["recommender_id", "researcher_id", "tags"], rows)
            for start in range(0, len(profiles), CHUNK):
                _rank_profiles(added, profiles[start : start + CHUNK])


def remove(step: Step) -> None:
    with _between_generations(step.job), connection.cursor() as cursor:
        added = find_added(step.job.study, str(step.payload))
        require_unused(added)
        rankings = Ranking.objects.filter(recommender=added.name, profile__researcher__study=added.study)
        if not added.model:
            cursor.execute(
                """
                UPDATE judging_profile p SET tags = p.tags - ARRAY(
                    SELECT unnest(gone.tags)
                    EXCEPT SELECT unnest(tags) FROM judging_ranking WHERE profile_id = p.id AND id <> gone.id
                    EXCEPT SELECT tag FROM judging_pooledtag t JOIN judging_pool o ON o.id = t.pool_id
                        WHERE o.profile_id = p.id
                )
                FROM judging_ranking gone WHERE gone.profile_id = p.id AND gone.id = ANY(%s)
                """,
                [list(rankings.values_list("id", flat=True))],
            )
        rankings.delete()
        added.delete()


@contextmanager
def _between_generations(job: Job) -> Iterator[None]:
    """A generation that runs meanwhile would see neither the old recommenders throughout nor the new."""
    generations = job.study.jobs.filter(kind="generation")
    later = Postponed("Waiting for the generation to end.", timezone.now() + timedelta(seconds=3))
    before = generations.count()
    if generations.running().exists():
        raise later
    yield
    if generations.count() != before:
        raise later
    log_event(job.study, job.params["by"], job.params["action"])


def _rank_profiles(added: AddedRecommender, profiles: list[tuple[int, int, int]]) -> None:
    ranker = Ranker(added, [researcher for _, researcher, _ in profiles])
    features = Ranking.objects.filter(profile__in=[each[0] for each in profiles], recommender__in=added.features)
    found: dict[int, dict[str, tuple[list[str], list[float]]]] = defaultdict(dict)
    for profile, name, tags, scores in features.values_list("profile", "recommender", "tags", "scores"):
        found[profile][name] = tags, scores
    ranked = {profile: ranker.rank(researcher, found[profile], depth) for profile, researcher, depth in profiles}
    copy_rows(
        Ranking,
        ["profile_id", "recommender", "tags", "scores"],
        ((key, added.name, [t[0] for t in each], [t[2] for t in each]) for key, each in ranked.items() if each),
    )
    if not added.model:
        _name_tags(ranked)


def _name_tags(ranked: Mapping[int, Ranked]) -> None:
    """A tag that the profile already has keeps its text and its papers."""
    texts: dict[str, dict] = {
        str(key): {tag: [text, "", []] for tag, text, _ in each} for key, each in ranked.items() if each
    }
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE judging_profile SET tags = new.value || tags FROM jsonb_each(%s) new WHERE id = new.key::bigint",
            [orjson.dumps(texts).decode()],
        )
