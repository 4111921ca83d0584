"""Telling cheaply whether what was derived from a study may be out of date."""

from django.db.models import Max

from expertise.models.studies import Study
from judging.learning import training

REPORT = "report"
# The jobs and logged actions that only read.
HARMLESS_JOBS, HARMLESS_ACTIONS = (REPORT, training.KIND), "^(exported|downloaded|started training)"


def traces_of_change(study: Study) -> str:
    """It differs after any job or logged action that may have changed the study."""
    ended = study.jobs.exclude(kind__in=HARMLESS_JOBS).aggregate(at=Max("ended_at"))["at"]
    return f"{ended} {study.events.exclude(action__regex=HARMLESS_ACTIONS).count()}"
