"""Adding and removing recommenders. Workers do the writing, in one step, so that it happens whole or not at all."""

import re
from collections.abc import Sequence
from itertools import count
from typing import Any

import orjson
from django.db import transaction
from django.urls import reverse

from expertise.errors import Refusal
from expertise.jobs.planning import add_stage, create_job
from expertise.models.jobs import Job
from expertise.models.studies import Study
from expertise.studies import log_event
from judging.learning.trainers import hash_trainers
from judging.learning.uploads import Upload
from judging.models.findings import AddedRecommender, TrainedModel
from judging.models.pools import Judgment, Pool
from judging.reporting.exhibits import listing
from recommenders.learners import LEARNERS
from recommenders.names import BUILT_IN

KIND = "change of recommenders"
NAME = r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,49}(?<![.])"
MAX_ADDED = 50
MOST_LISTED = 10


def add_uploaded(study: Study, upload: Upload, by: object, *, pooled: bool, saw_grades: bool = False) -> Job:
    """With `saw_grades`, the rankings are never scored on those who have graded a tag by now."""
    ids = dict(study.researchers.values_list("key", "id"))
    unknown = [f"“{key[:40]}” ({place})" for key, place in upload.places.items() if key not in ids]
    if len(unknown) == len(upload.places):
        raise Refusal(f"None of the file's researchers is in this study, such as {unknown[0]}. Use the exports' ids.")
    graders = Judgment.objects.of(Pool.objects.of(study)).values("pooled_tag__pool__researcher")
    trainers = hash_trainers(study.researchers.filter(id__in=graders)) if saw_grades else []
    entries = [
        {
            "fields": {"name": name, "origin": "Uploaded", "pooled": pooled, "trainers": trainers},
            "rankings": [(ids[key], tags) for key, tags in rankings.items() if key in ids],
        }
        for name, rankings in upload.rankings.items()
    ]
    notes = [f"The file ranks tags for {len(upload.places) - len(unknown):,} of {len(ids):,} researchers."]
    if unknown:
        notes.append(f"Passed over as not in this study: {len(unknown):,}, such as {', '.join(unknown[:MOST_LISTED])}.")
    return _add(study, entries, by, notes)


def add_learned(study: Study, source: Study, learner: str, by: object, *, pooled: bool, name: str = "") -> Job:
    """Makes a recommender of `study` from a model that the judgments of `source` trained."""
    trained = (
        TrainedModel.objects.select_related("experiment").filter(experiment__study=source, learner=learner).first()
    )
    if not trained:
        raise Refusal(f"“{source.slug}” has no trained model called “{learner}”. Train the learners first.")
    experiment = trained.experiment
    if missing := [each for each in experiment.features if each not in (study.recommenders or BUILT_IN)]:
        raise Refusal(f"The model needs {listing(missing)}. Turn that on in the settings of “{study.slug}”.")
    taken = set(study.added_recommenders.values_list("name", flat=True))
    trainers = source.researchers.filter(pools__in=experiment.pools).distinct()
    simulated = experiment.content["figures"]["simulated"]
    stem = f"{'simulated' if simulated else 'learned'}-{learner}"
    grades = "simulated grades" if simulated else "grades"
    fields = {
        "name": name or next(each for n in count(1) if (each := f"{stem}-{n}".removesuffix("-1")) not in taken),
        "origin": f"{LEARNERS[learner]}, from the {grades} of {trainers.count():,} in the study “{source.slug}”",
        "pooled": pooled,
        "model": trained.model,
        "features": experiment.features,
        "trainers": hash_trainers(trainers),
    }
    return _add(study, [{"fields": fields, "rankings": []}], by, ["It ranks everyone but those who trained it."])


def set_pooled(study: Study, name: str, by: object, *, pooled: bool) -> str:
    study.added_recommenders.filter(id=find_added(study, name).id).update(pooled=pooled)
    log_event(study, by, f"had the recommender {name} {'pooled' if pooled else 'only scored'}")
    return f"From the next generation on, {name} {'gives tags to new pools' if pooled else 'is only scored'}."


def remove_added(study: Study, name: str, by: object) -> Job:
    require_unused(find_added(study, name))
    return _start(study, "remove", name, by, f"removed the recommender {name}", f"Removed {name}.")


def find_added(study: Study, name: str) -> AddedRecommender:
    if re.fullmatch(NAME, name) and (added := study.added_recommenders.filter(name=name).first()):
        return added
    raise Refusal(f"“{study.slug}” has no added recommender called “{name[:50]}”.")


def require_unused(added: AddedRecommender) -> None:
    if Pool.objects.of(added.study).filter(profile__generation__settings__added__contains={added.name: True}).exists():
        raise Refusal(
            f"{added.name} gave tags to pools, which keep their rankings. You can stop pooling it; once a new "
            "generation has replaced those pools, if none was handed out, you can remove it."
        )


def _add(study: Study, entries: Sequence[dict[str, Any]], by: object, notes: list[str]) -> Job:
    names = [entry["fields"]["name"] for entry in entries]
    taken = {name.lower() for name in (*BUILT_IN, *study.added_recommenders.values_list("name", flat=True))}
    for name in names:
        if not re.fullmatch(NAME, name):
            raise Refusal(f"“{name[:50]}” cannot name a run. Use up to 50 letters and digits, joined by . _ + or -.")
        if name.lower() in taken:
            raise Refusal(f"There is already a recommender called “{name}”. Give this one another name.")
        taken.add(name.lower())
    if len(taken) > len(BUILT_IN) + MAX_ADDED:
        raise Refusal(f"A study may have up to {MAX_ADDED} added recommenders. Remove one first.")
    if entries[0]["fields"]["pooled"]:
        notes.append("The next generation or follow-up round pools the tags.")
    summary = " ".join([f"Added {listing(names)}.", *notes])
    return _start(study, "add", orjson.dumps(entries), by, f"added the recommender {listing(names)}", summary)


@transaction.atomic
def _start(study: Study, step: str, payload: object, by: object, action: str, summary: str) -> Job:
    job = create_job(study, KIND, by=str(by), action=action)
    job.result = {"summary": summary, "url": reverse("recommenders", args=[study.slug])}
    job.save(update_fields=["result"])
    add_stage(job, "Updating the rankings", f"judging.learning.ranking.{step}", [payload])
    return job
