import time

from celery import shared_task

from expertise.jobs.planning import send_task, wake_workers
from expertise.jobs.running import finish_jobs, run_next_step
from expertise.limits import forget_old_uses
from expertise.signals import ticked

TURN_SECONDS = 5


@shared_task
def work() -> None:
    """Runs steps for one turn and then queues again, so that mail is not kept waiting."""
    end = time.monotonic() + TURN_SECONDS
    while run_next_step():
        if time.monotonic() > end:
            send_task(work.name)
            return


@shared_task
def tick() -> None:
    finish_jobs()
    wake_workers()
    forget_old_uses()
    ticked.send_robust(None)
