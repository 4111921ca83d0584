"""The Celery app. Its messages only wake workers: the work itself lives in database rows."""

import os
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perito.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

QUEUE_IN_POSTGRES = settings.BROKER_URL.startswith("sqla+")

app = Celery("perito", include=["expertise.tasks", "judging.tasks"])
app.set_default()
app.conf.update(
    broker_url=settings.BROKER_URL,
    broker_transport_options={"pool_pre_ping": True} if QUEUE_IN_POSTGRES else {"socket_connect_timeout": 2},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_publish_retry_policy={"max_retries": 1},
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
        for task, seconds in [
            ("expertise.tasks.tick", 5),
            ("judging.tasks.send_mail", 5),
            ("perito.celery.prune_queue", 300),
        ]
    },
)


@signals.setup_logging.connect
def keep_django_logging(**_: Any) -> None:
    """Celery leaves logging alone once this signal has a receiver."""


@app.task
def prune_queue() -> None:
    """The Postgres transport hides delivered messages and never deletes them."""
    if QUEUE_IN_POSTGRES:
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM kombu_message WHERE NOT visible")


def create_queue() -> None:
    """The Postgres transport makes its tables on first use, and processes that do so together collide."""
    if QUEUE_IN_POSTGRES and "kombu_message" not in connection.introspection.table_names():
        with app.connection_for_write() as broker:
            broker.default_channel.queue_declare(app.conf.task_default_queue)
