"""What imports and services leave behind, and when it goes."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from expertise.models.enrichment import Answer
from expertise.models.imports import Import
from expertise.models.jobs import Job
from expertise.models.studies import Study

PREVIEWS_LAST = timedelta(days=1)
ANSWERS_LAST = timedelta(days=30)


def discard_expired() -> None:
    """An upload does not outlive the job that should have read it."""
    now = timezone.now()
    is_at_work = Exists(Job.objects.running().filter(id=OuterRef("job")))
    is_old = Q(state=Import.State.PREVIEWED, changed_at__lt=now - PREVIEWS_LAST)
    Import.objects.filter(~is_at_work, Q(state=Import.State.READING) | is_old).only("id").delete()
    Answer.objects.filter(at__lt=now - ANSWERS_LAST).delete()


def erase_report_lines(study: Study) -> None:
    """They may quote the address of someone who withdrew, or name their file. The totals stay."""
    study.imports.filter(state=Import.State.DONE).update(report={}, owner="", label="Earlier import")
