"""A worker's side of a job. A step is claimed by a lock on the worker's connection, so a kill frees it at once."""

import logging
from contextlib import nullcontext

from django.db import transaction
from django.db.models import F
from django.utils.module_loading import import_string

from expertise.errors import Refusal
from expertise.jobs.planning import Postponed, end_job, wake_workers
from expertise.locks import locked
from expertise.models.jobs import Job, Step
from expertise.outages import describe, is_outage
from expertise.signals import job_done

MAX_ATTEMPTS = 10
logger = logging.getLogger(__name__)


class JobEnded(Exception):
    pass


def run_next_step() -> bool:
    """False if no step is free. Low numbers go first, so a new job does not wait for the whole of a long one."""
    for step_id in Step.objects.ready().order_by("number", "id").values_list("id", flat=True)[:200]:
        with locked(f"step {step_id}", wait=False) as got:
            claimed = got and Step.objects.ready().filter(id=step_id).update(attempts=F("attempts") + 1)
            if claimed and (step := Step.objects.select_related("job__study").filter(id=step_id).first()):
                _attempt(step)
                return True
    return False


def finish_jobs() -> None:
    for job in Job.objects.running().exclude(steps__done=False):
        with transaction.atomic():
            if end_job(job, Job.State.DONE):
                job.refresh_from_db()
                job_done.send(Job, job=job)


def _attempt(step: Step) -> None:
    job = step.job
    try:
        if step.attempts > MAX_ATTEMPTS:
            cause = job.note or "Its worker died each time, perhaps for lack of memory."
            raise Refusal(f"“{step.label}” was interrupted {MAX_ATTEMPTS} times. {cause}")
        _run(step)
    except JobEnded:
        pass
    except Postponed as postponed:
        Step.objects.filter(id=step.id).update(not_before=postponed.until, attempts=0)
        Job.objects.running().filter(id=job.id).update(note=str(postponed))
    except Refusal as refusal:
        end_job(job, Job.State.FAILED, str(refusal))
    except Exception as error:
        if is_outage(error):
            # If the connection is gone this fails too. Either way the step stays open.
            Job.objects.running().filter(id=job.id).update(note=describe(error))
        elif end_job(job, Job.State.FAILED, f"“{step.label}” failed with {type(error).__name__}. The log has more."):
            logger.exception("Step %s of job %s failed", step.function, job.id)
    else:
        if job.note:
            Job.objects.running().filter(id=job.id).update(note="")
        if not job.steps.filter(stage=step.stage, done=False).exists():
            finish_jobs()
            wake_workers()


def _run(step: Step) -> None:
    function = import_string(step.function)
    with nullcontext() if getattr(function, "repeatable", False) else transaction.atomic():
        output = function(step)
        if not Step.objects.filter(id=step.id, done=False).update(done=True, data=output):
            raise JobEnded
