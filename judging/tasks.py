from celery import shared_task

from expertise.jobs.planning import send_task
from judging.mail.delivery import deliver

TURN_SECONDS = 5


@shared_task
def send_mail() -> None:
    if deliver(seconds=TURN_SECONDS):
        send_task(send_mail.name)
