"""What a job does when a service stops answering: wait for it, or go on without it."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import TypeVar

from django.utils import timezone

from expertise.jobs.planning import Postponed
from expertise.limits import take
from expertise.models.jobs import Step
from expertise.services.calls import Unavailable

RETRY_AFTER = timedelta(minutes=5)
RETRIES_AN_HOUR = 8

Question = TypeVar("Question")


def ask_each(step: Step, questions: Iterable[Question], ask: Callable[[Question], object]) -> str:
    """Returns why some went unanswered, if any did. One failure may be the question's fault; two in a row are not."""
    cause, has_just_failed = "", False
    for question in questions:
        try:
            ask(question)
        except Unavailable as outage:
            if outage.until or has_just_failed:
                return wait_or_give_up(step, outage)
            cause, has_just_failed = str(outage), True
        else:
            has_just_failed = False
    return cause


def wait_or_give_up(step: Step, outage: Unavailable) -> str:
    """For the whole stage. A service that has not answered at all is more likely blocked than briefly down."""
    stage = step.job.steps.filter(stage=step.stage)
    if step.job.params["waits"]:
        has_answered = stage.filter(done=True).exists()
        if outage.until or (has_answered and not take(f"retry {step.job_id} {step.stage}", RETRIES_AN_HOUR, 3600)):
            until = outage.until or timezone.now() + RETRY_AFTER
            stage.filter(done=False).update(not_before=until)
            raise Postponed(f"{outage}. The work will go on by itself.", until)
    stage.filter(done=False).exclude(id=step.id).update(done=True)
    return str(outage)
