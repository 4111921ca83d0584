"""Starting the learners' cross-validation. The web server imports this, so the steps are named and not imported."""

from django.db import transaction

from expertise.errors import Refusal
from expertise.jobs.planning import add_stage, create_job
from expertise.models.jobs import Job
from expertise.models.studies import Study
from expertise.studies import COMMAND_LINE, log_event
from judging.models.pools import Pool
from recommenders.learners import FOLDS

KIND = "training"


@transaction.atomic
def start_training(study: Study, by: object = COMMAND_LINE) -> Job:
    require_respondents(count_respondents(study))
    job = create_job(study, KIND)
    _plan(job)
    log_event(study, by, "started training the learners")
    return job


def restart_training(study: Study) -> None:
    """Makes a training that is under way drop the grades that it has read, and read them again."""
    for job in study.jobs.running().filter(kind=KIND):
        list(job.steps.select_for_update().values_list("id"))  # waits for a step that is just committing more steps
        job.steps.all().delete()
        _plan(job)


def count_respondents(study: Study) -> int:
    return Pool.objects.of(study).finished().values("researcher").distinct().count()


def require_respondents(count: int) -> None:
    if count < FOLDS:
        raise Refusal(f"{FOLDS} folds need at least {FOLDS} respondents, and this study has {count}.")


def _plan(job: Job) -> None:
    add_stage(job, "Reading the judgments", "judging.learning.stages.prepare")
