"""The Celery app. Its messages only wake workers: the work itself lives in database rows."""

import os
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import connection

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perito.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

QUEUE_IN_POSTGRES = settings.BROKER_URL.startswith("sqla+")
# An acknowledgement that Redis missed would take up the worker's one place for good, and a lost message is harmless.
REDIS_OPTIONS = {"socket_connect_timeout": 2, "ack_emulation": False}

app = Celery("perito", include=["expertise.tasks", "judging.tasks"])
app.set_default()
app.conf.update(
    broker_url=settings.BROKER_URL,
    broker_transport_options={"pool_pre_ping": True} if QUEUE_IN_POSTGRES else REDIS_OPTIONS,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
)


@signals.setup_logging.connect
def keep_django_logging(**_: Any) -> None:
    """Celery leaves logging alone once this signal has a receiver."""


@app.task
def prune_queue() -> None:
    """The Postgres transport never deletes a message. Those that waited for long have expired anyway."""
    if QUEUE_IN_POSTGRES:
        with connection.cursor() as cursor:
            cursor.execute(
                "DELETE FROM kombu_message WHERE NOT visible OR id < (SELECT max(id) - 500 FROM kombu_message)"
            )


def create_queue() -> None:
    """The Postgres transport makes its tables on first use, and processes that do so together collide."""
    if QUEUE_IN_POSTGRES and "kombu_message" not in connection.introspection.table_names():
        with app.connection_for_write() as broker:
            broker.default_channel.queue_declare(app.conf.task_default_queue)
