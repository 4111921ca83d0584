"""Indexing on a worker, in the time that other work leaves."""

import time
from collections.abc import Iterator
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
WATCH_SECONDS = 0.1


def take_turn() -> None:
    deadline, calm = time.monotonic() + TURN_SECONDS, _calm()
    for study in Study.objects.order_by("-id"):
        while time.monotonic() < deadline and next(calm, False) and update_index(study, seconds=0):
            pass


def _calm() -> Iterator[bool]:
    """Goes on for as long as no job runs and few others have committed since it was last asked."""
    jobs = Step.objects.ready().filter(job__created_at__gt=timezone.now() - JOB_PRIORITY)
    since, before = time.monotonic(), _commits()
    time.sleep(WATCH_SECONDS)
    while not jobs.exists():
        now, commits = time.monotonic(), _commits()
        if commits - before > BUSY_COMMITS * max(now - since, WATCH_SECONDS):
            return
        since, before = now, commits
        yield True


def _commits() -> int:
    """A count of the transactions that have written anything."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint")
        return cursor.fetchone()[0]
