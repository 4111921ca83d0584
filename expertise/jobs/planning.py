"""Starting, extending and ending jobs."""

import logging
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.module_loading import import_string

from expertise.errors import Refusal
from expertise.jobs.presence import count_present
from expertise.models.jobs import Job, Step
from expertise.models.studies import Study

StepFunction = Callable[[Step], bytes | None]
logger = logging.getLogger(__name__)


class Postponed(Exception):
    """Raised by a step that should be run again later. The job shows the reason meanwhile."""

    def __init__(self, reason: str, until: datetime) -> None:
        super().__init__(reason)
        self.until = until


def repeatable(function: StepFunction) -> StepFunction:
    """A step commits with its writes, once. One marked with this commits as it goes, and must be safe to repeat."""
    function.repeatable = True  # type: ignore[attr-defined]
    return function


def create_job(study: Study, kind: str, **params: Any) -> Job:
    """Call it in the same transaction as the first `add_stage`: a job with no open step is done."""
    try:
        with transaction.atomic():
            return Job.objects.create(study=study, kind=kind, params=params)
    except IntegrityError:
        raise Refusal(
            f"This study's {kind} is already running. Wait for it, or cancel it on the study's page."
        ) from None


def add_stage(job: Job, label: str, function: StepFunction | str, payloads: Iterable[Any] = (None,)) -> int:
    """Appends a step for each payload, to run side by side after all earlier stages, and returns the stage's number.

    A payload is bytes, which the step gets as `data`, or anything JSON. A step that is alone in its stage may add
    stages. Naming the function by its dotted path spares the caller from importing it.
    """
    path = function if isinstance(function, str) else f"{function.__module__}.{function.__qualname__}"
    stage = (job.steps.aggregate(last=Max("stage"))["last"] or 0) + 1
    small = []
    for number, payload in enumerate(payloads):
        step = Step(job=job, stage=stage, number=number, label=label, function=path)
        if isinstance(payload, bytes):
            step.data = payload
            step.save()
        else:
            step.payload = payload
            small.append(step)
    Step.objects.bulk_create(small, batch_size=500)
    transaction.on_commit(wake_workers)
    return stage


def stage_outputs(job: Job, stage: int) -> Iterator[bytes]:
    """What the steps of a finished stage returned, in their order, one at a time."""
    for step_id in job.steps.filter(stage=stage, data__isnull=False).order_by("number").values_list("id", flat=True):
        yield bytes(Step.objects.values_list("data", flat=True).get(id=step_id) or b"")


@transaction.atomic
def end_job(job: Job, state: Job.State, note: str = "") -> bool:
    """False if it had ended already. A step that is still at work finds its row gone, and rolls back."""
    ended = Job.objects.running().filter(id=job.id).update(state=state, note=note, ended_at=timezone.now())
    job.steps.all().delete()
    return bool(ended)


def wake_workers() -> None:
    """A message for each worker that could have a step, also for ours that are still starting."""
    for _ in Step.objects.ready().values_list("id")[: max(count_present("worker"), settings.WORKERS)]:
        if not send_task("expertise.tasks.work"):
            break


def send_task(name: str, expires: int = 60) -> bool:
    """A message that is lost does no harm: the scheduler's next one finds the same rows.

    Each gets a new connection, because a pooled one stays broken after the broker has restarted.
    """
    app = import_string(settings.CELERY_APP)
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            app.send_task(name, connection=broker, expires=expires, retry=False)
    except Exception as error:
        logger.warning("The broker did not take a message: %s", str(error).partition("\n")[0])
        return False
    return True
