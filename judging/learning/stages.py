"""The steps of a training: read the grades, fit one model a step, and put the results together."""

from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import orjson
from django.urls import reverse

from expertise.errors import Refusal
from expertise.jobs.planning import add_stage, stage_outputs
from expertise.jobs.running import JobEnded
from expertise.models.jobs import Job, Step
from judging.collection import Collection
from judging.learning.results import Results, describe_results
from judging.learning.training import require_respondents
from judging.models.findings import Experiment, TrainedModel
from recommenders.learners import FOLDS, LEARNERS, Unavailable, Unlearnable
from recommenders.learning import protocol
from recommenders.learning.lists import Lists
from recommenders.learning.models import dump_model
from recommenders.names import BUILT_IN

ABLATED = "mart"


class Fit(NamedTuple):
    learner: str
    fold: int | None  # None for the model to keep
    columns: list[int] | None = None  # None for every feature


def prepare(step: Step) -> bytes:
    job, collection = step.job, Collection(step.job.study)
    grades = collection.respondents
    require_respondents(len(grades))
    features = [name for name in BUILT_IN if any(name in collection.rankings[key] for key in grades)]
    if not features:
        raise Refusal("The respondents' pools kept no rankings, so the learners would have no features.")
    lists = collection.lists(grades, features)
    gains = protocol.information_gain(lists)
    fits = [
        *(Fit(learner, fold) for learner in LEARNERS for fold in (*range(FOLDS), None)),
        *(Fit(ABLATED, fold, left) for _, left in protocol.plan_removal(gains) for fold in range(FOLDS)),
    ]
    runs = {name: collection.run(name) for name in features}
    facts = {
        "features": features,
        "gains": gains,
        "alone": {name: protocol.score_alone(lists, list(grades.values()), run).tolist() for name, run in runs.items()},
        "pools": [pool.id for pool in collection.finished],
        "simulated": collection.simulated,
        "fits": fits,
    }
    Job.objects.filter(id=job.id).update(params={"seed": job.study.seed})
    add_stage(job, "Training", fit, fits)
    add_stage(job, "Comparing the learners", finish, [facts])
    return lists.to_bytes()


def fit(step: Step) -> bytes:
    (learner, fold, columns), seed = Fit._make(step.payload or ()), step.job.params["seed"]
    lists, folds = _load(step)
    if columns:
        lists = lists.with_features(columns)
    try:
        if fold is None:
            return orjson.dumps({"model": dump_model(protocol.train_fold(learner, lists, folds, None, seed))})
        return orjson.dumps({"ndcg": protocol.score_fold(learner, lists, folds, fold, seed).tolist()})
    except Unavailable as error:
        return orjson.dumps({"absent": str(error)})
    except Unlearnable as error:
        raise Refusal(f"{error} Wait for more respondents who found some tags relevant and others not.") from None


def finish(step: Step) -> None:
    study, facts, (_, folds) = step.job.study, dict(step.payload or {}), _load(step)
    parts: dict[tuple[str, int], list[list[float]]] = defaultdict(list)
    models: dict[str, Any] = {}
    absent: dict[str, str] = {}
    features, width = facts["features"], len(facts["features"])
    outputs = map(orjson.loads, _outputs(step, step.stage - 1))
    for (learner, fold, columns), output in zip(facts["fits"], outputs, strict=True):
        if "absent" in output:
            absent[learner] = output["absent"]
        elif fold is None:
            models[learner] = output["model"]
        else:
            parts[learner, len(columns or features)].append(output["ndcg"])
    ndcg = {trial: protocol.join_folds(folds, each) for trial, each in parts.items()}
    results = Results(
        learners={name: ndcg[name, width] for name in LEARNERS if name not in absent},
        alone={name: np.array(facts["alone"][name]) for name in features},
        gains=dict(zip(features, facts["gains"], strict=True)),
        removals={features[gone]: ndcg[ABLATED, len(left)] for gone, left in protocol.plan_removal(facts["gains"])},
        absent=list(absent.values()),
        simulated=facts["simulated"],
    )
    findings = describe_results(results)
    Experiment.objects.filter(study=study).delete()
    experiment = Experiment.objects.create(
        study=study, features=features, pools=facts["pools"], content=findings.dump()
    )
    TrainedModel.objects.bulk_create(
        TrainedModel(experiment=experiment, learner=name, model=models[name]) for name in results.learners
    )
    summary = " ".join([*findings.warnings[: bool(results.simulated)], findings.sections[0].summary])
    Job.objects.filter(id=step.job_id).update(
        result={"summary": summary, "url": reverse("learning", args=[study.slug])}
    )


def _load(step: Step) -> tuple[Lists, np.ndarray]:
    lists = Lists.from_bytes(_outputs(step, 1)[0])
    return lists, protocol.assign_folds(lists.queries, step.job.params["seed"])


def _outputs(step: Step, stage: int) -> list[bytes]:
    """A withdrawal replaces the job's steps at any moment. One that was replaced must not fail the job."""
    with suppress(Step.DoesNotExist):
        outputs = list(stage_outputs(step.job, stage))
        step.refresh_from_db(fields=["done"])
        return outputs
    raise JobEnded
