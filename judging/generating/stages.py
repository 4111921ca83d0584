"""The steps of a generation: plan, read and count in chunks, merge in shards, rank in chunks, finish.

Steps share nothing but the database. How the study is cut into chunks and shards changes no result.
"""

from collections.abc import Iterator
from functools import lru_cache
from importlib.metadata import version
from math import ceil

import numpy as np
import orjson
from django.conf import settings
from django.db.models import Count, F, Func, IntegerField
from django.db.models.functions import Collate
from django.utils import timezone

from expertise.errors import Refusal
from expertise.jobs.planning import add_stage, stage_outputs
from expertise.models.jobs import Job, Step
from judging.generating.drafts import draft_profiles, store_drafts
from judging.generating.reading import lock_researchers, read_researchers
from judging.models.analyses import Counts
from judging.models.generations import Generation, Profile
from judging.models.pools import Judgment, Pool
from recommenders import normal_form, statistics
from recommenders.fusion.verdicts import Verdicts
from recommenders.names import SOURCES
from recommenders.pipelines import available_pipelines
from recommenders.profiling import Profiler, Settings
from recommenders.text import analysis

# In researcher-paper pairs. A researcher costs as much to rank as several papers do to read.
SMALLEST_CHUNK, LARGEST_CHUNK, RESEARCHER_COST = 500, 6000, 10
CHUNKS = 16
SHARD = 25_000


def plan(step: Step) -> None:
    job, generation = step.job, _generation(step)
    _clear_unfinished(generation)
    generation.versions = {
        "perito": settings.VERSION,
        "normal_form": normal_form.VERSION,
        "analysis": analysis.VERSION,
        "spacy": version("spacy"),
        "language_models": available_pipelines(),
    }
    generation.save(update_fields=["versions"])

    generation.counts.create(shard=Counts.VERDICTS, data=_verdicts(generation).to_bytes())

    researchers = job.study.researchers.annotate(papers=Count("authorships")).order_by(Collate("key", "C"))
    costs = {researcher: papers + RESEARCHER_COST for researcher, papers in researchers.values_list("id", "papers")}
    shards = ceil(sum(costs.values()) / SHARD)
    chunks = [{"shards": shards, **chunk} for chunk in _cut(costs)]
    add_stage(job, "Reading publications", read, chunks)
    merging = add_stage(job, "Counting tags", merge, [[shard, len(costs)] for shard in range(shards)])
    add_stage(job, "Ranking tags", rank, chunks)
    add_stage(job, "Finishing", finish, [merging])


def read(step: Step) -> None:
    generation = _generation(step)
    if counts := statistics.count(read_researchers(generation, step.payload["researchers"])):
        Counts.objects.bulk_create(
            Counts(generation=generation, shard=shard, chunk=step.number, data=statistics.to_bytes(piece))
            for shard, piece in enumerate(statistics.split(counts, step.payload["shards"]))
        )


def merge(step: Step) -> bytes | None:
    generation, (shard, researchers) = _generation(step), step.payload
    pieces = generation.counts.filter(shard=shard)
    chunks = [statistics.from_bytes(bytes(data)) for data in pieces.values_list("data", flat=True)]
    if not chunks:
        return None
    merged, frequencies = statistics.merge(chunks, researchers)
    pieces.delete()
    generation.counts.create(shard=shard, data=statistics.to_bytes(merged))
    return orjson.dumps(frequencies)


def rank(step: Step) -> None:
    generation = _generation(step)
    turns = {researcher: step.payload["first"] + at for at, researcher in enumerate(step.payload["researchers"])}
    if turns := {researcher: turns[researcher] for researcher in lock_researchers(list(turns))}:
        store_drafts(generation, draft_profiles(generation, turns, _profiler(generation)))
    if not step.job.steps.filter(stage=step.stage, attempts=0).exists():
        _profiler.cache_clear()  # No chunk is left for this worker, and the study's counts are large.


def finish(step: Step) -> None:
    generation = _generation(step)
    generation.counts.all().delete()
    generation.statistics = _vocabulary([orjson.loads(output) for output in stage_outputs(step.job, step.payload)])
    generation.finished_at = timezone.now()
    generation.save(update_fields=["statistics", "finished_at"])
    Job.objects.filter(id=step.job_id).update(result={"summary": _summarise(generation)})


def _generation(step: Step) -> Generation:
    return Generation.objects.select_related("study").get(id=step.job.params["generation"])


def _verdicts(generation: Generation) -> Verdicts:
    """Flagged responses, such as one grade for every tag, would teach nothing true."""
    pools = Pool.objects.of(generation.study)
    judgments = Judgment.objects.of(pools.exclude(id__in=pools.flagged())).latest_per_tag()
    tag, prior = F("pooled_tag__tag"), F("pooled_tag__pool__profile__prior")
    place = Func(prior, tag, function="array_position", output_field=IntegerField()) - 1
    rows = judgments.values_list("pooled_tag__pool__researcher", tag, "grade", place)
    return Verdicts.of(rows.iterator(chunk_size=20_000))


def _clear_unfinished(generation: Generation) -> None:
    """What cancelled or failed generations left behind, but for the profiles that pools were drawn from."""
    unfinished = generation.study.generations.filter(finished_at=None, id__lt=generation.id)
    Counts.objects.filter(generation__in=unfinished).delete()
    Profile.objects.filter(generation__in=unfinished, pool=None).only("id").delete()
    unfinished.filter(profiles=None).delete()


def _cut(costs: dict[int, int]) -> Iterator[dict]:
    """Chunks of researchers, each with the place in the study of its first."""
    size = min(max(sum(costs.values()) // CHUNKS, SMALLEST_CHUNK), LARGEST_CHUNK)
    chunk: list[int] = []
    load = 0
    for place, (researcher, cost) in enumerate(costs.items(), start=1):
        chunk.append(researcher)
        load += cost
        if load >= size or place == len(costs):
            yield {"first": place - len(chunk), "researchers": chunk}
            chunk, load = [], 0


@lru_cache(maxsize=1)
def _profiler(generation: Generation) -> Profiler:
    models = generation.versions["language_models"]
    if missing := sorted(set(models.values()) - set(available_pipelines().values())):
        raise Refusal(f"A worker lacks spaCy's {missing[0]}, which another has. Give all workers the same pipelines.")
    shards = generation.counts.exclude(shard=Counts.VERDICTS).order_by("shard").values_list("data", flat=True)
    chosen = {name: generation.settings[name] for name in ("recommenders", "depth", "pool_size", "malformed_patterns")}
    return Profiler(
        statistics.join_shards(statistics.from_bytes(bytes(data)) for data in shards.iterator(chunk_size=1)),
        Settings(**chosen, pipelines=list(models)),
        Verdicts.from_bytes(bytes(generation.counts.get(shard=Counts.VERDICTS).data)),
    )


def _vocabulary(shards: list[dict[str, list[int]]]) -> dict[str, dict]:
    """Per source: how many different candidates there are, and how many of them are in 1, 2, 3... publications."""
    totals = {source: np.sum([shard[source] for shard in shards], axis=0).tolist() for source in SOURCES if shards}
    return {
        source: {"vocabulary": sum(tags), "frequencies": {str(papers): n for papers, n in enumerate(tags) if n}}
        for source, tags in totals.items()
    }


def _summarise(generation: Generation) -> str:
    pools = Pool.objects.filter(profile__generation=generation)
    kept = Pool.objects.of(generation.study).exclude(profile__generation=generation).values("researcher").distinct()
    lines = {
        "New pools": pools.count(),
        "of which short": pools.exclude(profile__reason="").count(),
        "Pools left as they were handed out": 0 if generation.follow_up else kept.count(),
        "Researchers with no pool": generation.profiles.filter(researcher__pools=None).count(),
    }
    counted = ", ".join(f"{label.lower()}: {n:,}" for label, n in lines.items() if n or label == "New pools")
    return f"Researchers ranked: {generation.profiles.count():,}; {counted}."
