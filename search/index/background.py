"""Indexing on a worker, in the time that other work leaves."""

import time
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from expertise.models.jobs import Step
from expertise.models.studies import Study
from search.index.sweeping import update_index

# The scheduler ticks every five seconds, so indexing takes most of one worker while there is any to do.
TURN_SECONDS = 4.5
# A job that takes longer than this is one that waits on outside services, perhaps for hours.
JOB_PRIORITY = timedelta(minutes=15)
# More commits a second than this are a rush of ratings.
BUSY_COMMITS = 40


def take_turn() -> None:
    """Does nothing while a job runs, and only one batch while the database is busy."""
    deadline = time.monotonic() + TURN_SECONDS
    jobs = Step.objects.ready().filter(job__created_at__gt=timezone.now() - JOB_PRIORITY)
    for study in Study.objects.order_by("-id"):
        while time.monotonic() < deadline and not jobs.exists():
            start, before = time.monotonic(), _commits()
            if not update_index(study, seconds=0):
                break
            if _commits() - before - 1 > BUSY_COMMITS * max(time.monotonic() - start, 0.1):
                return


def _commits() -> int:
    """A count of the transactions that have written anything."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint")
        return cursor.fetchone()[0]
