"""Studies with rankings, pools and grades, written straight into the models."""

import io
import json
import subprocess
from random import Random

from django.core.management import call_command
from django.utils import timezone

from judging.deleting import withdraw
from judging.models.generations import Profile, Ranking
from judging.models.pools import Judgment, Pool
from judging.pooling import PoolDraft, store_pools
from recommenders.normal_form import tag_id
from tests.programs import require

NAMES = ("tf-title", "cov-title", "tf-keywords")


def add_generation(study, recommenders=NAMES, **settings):
    settings = {"recommenders": list(recommenders), "pool_size": 60, "depth": 50, "seed": 0} | settings
    return study.generations.create(settings=settings, finished_at=timezone.now())


def add_pool(study, key, rankings, pooled, *, papers=None, patterns=None, **person):
    """Tags go by their text. `papers` says which of the researcher's four papers hold a tag."""
    generation = study.generations.newest() or add_generation(study, rankings)
    researcher = study.researchers.get_or_create(key=key, defaults={"name": f"Dr {key}"} | person)[0]
    texts = {*pooled, *(text for ranked in rankings.values() for text in ranked)}
    profile = Profile.objects.create(
        generation=generation,
        researcher=researcher,
        papers=[[number, f"Paper {number}", 2020] for number in range(4)],
        tags={tag_id(t): [t, (patterns or {}).get(t, "NN"), (papers or {}).get(t, [0])] for t in texts},
    )
    Ranking.objects.bulk_create(
        Ranking(profile=profile, recommender=name, tags=list(map(tag_id, tags)), scores=list(range(len(tags), 0, -1)))
        for name, tags in rankings.items()
        if tags
    )
    draft = PoolDraft(researcher.id, profile.id, [(tag_id(text), text) for text in pooled])
    store_pools([draft], follow_up=generation.follow_up)
    return profile.pool


def judge(pool, grades, *, finished=True, **flags):
    now = timezone.now()
    Pool.objects.filter(id=pool.id).update(frozen_at=now, opened_at=now, finished_at=now if finished else None, **flags)
    Judgment.objects.bulk_create(
        Judgment(pooled_tag=tag, grade=grades[tag.text], seq=1, created_at=now, updated_at=now)
        for tag in pool.tags.filter(text__in=list(grades))
    )


def add_respondent(study, key, rankings, grades, *, finished=True, **details):
    pool = add_pool(study, key, rankings, list(grades), **details)
    judge(pool, grades, finished=finished)
    return pool


def add_crowd(study, count, *, first=0, shuffled=False, graded=True, noises=(1.6, 1.4, 0.9)):
    """Each of NAMES sees a tag's merit through more noise than the next, so that together they beat any one."""
    for number in range(first, first + count):
        random = Random(number)
        merits = {f"topic {n}x": random.gauss(0, 1) for n in random.sample(range(100), 24)}
        rankings = {
            name: sorted(merits, key=lambda text: -merits[text] - random.gauss(0, noise))[:20]
            for name, noise in zip(NAMES, noises, strict=True)
        }
        pooled = sorted({text for ranked in rankings.values() for text in ranked[:12]})
        grades = [1 + sum(merits[text] > cut for cut in (-1, 0.3, 1)) for text in pooled]
        if shuffled:
            random.shuffle(grades)
        pool = add_pool(study, f"r{number:03}", rankings, pooled, area=("Soil", "Water")[number % 2])
        if graded:
            judge(pool, dict(zip(pooled, grades, strict=True)))


def erase(study, key):
    withdraw(study.researchers.get(key=key))


def trec_eval(qrels, run):
    """Its means, to the four decimals that it prints, under our names for them."""
    names = {"ndcg_cut_10": "nDCG@10", "P_10": "P@10", "map": "MAP"}
    command = [require("trec_eval"), "-c", "-m", "ndcg_cut.10", "-m", "P.10", "-m", "map", qrels, run]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return {names[measure]: value for measure, _, value in map(str.split, lines)}


def printed(*command):
    out = io.StringIO()
    call_command(*map(str, command), stdout=out)
    return out.getvalue()


def evaluate(study):
    return json.loads(printed("evaluate", study.slug, "--json"))
