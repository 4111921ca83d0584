"""Made-up grades, for the demonstration and for timing. They say nothing about any recommender."""

import math
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random

from django.db import transaction
from django.utils import timezone

from expertise.bulk import copy_rows
from expertise.models.studies import Study
from judging.models.generations import Profile
from judging.models.invitations import Consent, Invitation
from judging.models.pools import Judgment, Pool, PooledTag

CHUNK = 200
NOUNS = ("NN", "NOUN", "PROPN")


@transaction.atomic
def simulate_judgments(study: Study, share: float = 0.24, seed: int = 0) -> int:
    """Finishes this share of the first-round pools, marks them as simulated, and returns how many.

    A pool that has been given to its owner is never touched.
    """
    pools = Pool.objects.of(study).filter(round=1)
    free = list(pools.filter(frozen_at=None).order_by("researcher__key").select_for_update(of=["self"]))
    chosen = Random(seed).sample(free, min(len(free), round(pools.count() * share)))
    random, now = Random(seed), timezone.now()
    for pool in chosen:
        pool.simulated, pool.frozen_at = True, now - timedelta(days=15)
        pool.opened_at = pool.frozen_at + timedelta(days=14 * random.random() ** 2)
        pool.finished_at = pool.opened_at + timedelta(seconds=random.uniform(120, 420))
    Pool.objects.bulk_update(chosen, ["simulated", "frozen_at", "opened_at", "finished_at"], batch_size=CHUNK)
    consent, _ = Consent.objects.get_or_create(
        study=study, version="simulated", defaults={"text": "Nobody was asked: a program made these grades up."}
    )
    invitations = Invitation.objects.filter(researcher__in=[pool.researcher_id for pool in chosen])
    invitations.update(consent=consent, consented_at=now - timedelta(days=15))
    for start in range(0, len(chosen), CHUNK):
        rows = list(_judge(chosen[start : start + CHUNK], random))
        copy_rows(Judgment, ["pooled_tag_id", "grade", "seq", "created_at", "updated_at"], rows)
    return len(chosen)


def _judge(pools: list[Pool], random: Random) -> Iterator[tuple[int, int, int, datetime, datetime]]:
    profiles = Profile.objects.prefetch_related("rankings").in_bulk([pool.profile_id for pool in pools])
    pooled: dict[int, list[tuple[int, str]]] = {pool.id: [] for pool in pools}
    rows = PooledTag.objects.filter(pool__in=pools).order_by("position").values_list("pool", "id", "tag")
    for pool_id, pooled_tag, tag in rows:
        pooled[pool_id].append((pooled_tag, tag))
    for pool in pools:
        assert pool.opened_at and pool.finished_at
        profile, leniency = profiles[pool.profile_id], random.gauss(0, 0.4)
        votes = Counter(tag for ranking in profile.rankings.all() for tag in ranking.tags[:20])
        pace = (pool.finished_at - pool.opened_at) / (len(pooled[pool.id]) + 1)
        for place, (pooled_tag, tag) in enumerate(pooled[pool.id], 1):
            text, pattern, papers = profile.tags[tag]
            at = pool.opened_at + pace * place
            merit = 0.9 * (" " in text) + 0.3 * math.log1p(len(papers)) + 0.4 * math.sqrt(votes[tag]) + leniency
            yield pooled_tag, _grade(merit, pattern, random), int(at.timestamp() * 1000), at, at


def _grade(merit: float, pattern: str, random: Random) -> int:
    """Phrases that many papers hold and many recommenders like do well, and those without a noun are malformed."""
    if random.random() < (0.95 if pattern and not any(noun in pattern for noun in NOUNS) else 0.08):
        return 1
    merit += random.gauss(0, 0.7)
    return 2 if merit < 1.55 else 3 if merit < 2.1 else 4
