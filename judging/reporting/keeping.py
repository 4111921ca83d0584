"""The stored report, and when it is made again."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Count, Max, Sum
from django.utils import timezone
from django.utils.module_loading import import_string

from expertise.errors import Refusal
from expertise.jobs.planning import add_stage, create_job, repeatable
from expertise.locks import lock_until_commit
from expertise.models.jobs import Job, Step
from expertise.models.studies import Study
from judging.models.findings import Report
from judging.models.pools import Judgment, Pool
from judging.reporting.exhibits import Findings
from judging.traces import REPORT, traces_of_change

LAYOUT = 2
"""Raise it when a report's content changes, so that stored ones are made again."""
REST = timedelta(minutes=1)
"""While grades pour in, a report or a failure that is younger than this is not followed by another unasked."""


class Standing(NamedTuple):
    report: Report | None
    stale: bool
    job: Job | None


def stored_report(study: Study) -> Report | None:
    return Report.objects.filter(study=study, fingerprint__startswith=f"{LAYOUT} ").first()


def _fingerprint(study: Study) -> Iterator[str]:
    """Digests of what a report is made from: all but the grades, every study's grades, and this study's."""
    pools = Pool.objects.of(study)
    outline = [
        pools.aggregate(
            *(Count("frozen_at"), Count("opened_at"), Count("finished_at"), Max("id")),
            flagged=Sum("id", filter=Pool.FLAGGED),
        ),
        study.researchers.aggregate(Count("id"), Max("id")),
        traces_of_change(study),
    ]
    yield _digest(outline)
    yield _digest(Judgment.objects.aggregate(Sum("seq"), Sum("grade")))
    with connection.cursor() as cursor:
        # The array makes Postgres follow the indexes. With a join it reads the pooled tags of every study.
        cursor.execute(
            """
            SELECT sum(seq), sum(grade) FROM judging_judgment JOIN judging_pooledtag ON id = pooled_tag_id
            WHERE pool_id = ANY(ARRAY(
                SELECT p.id FROM judging_pool p JOIN expertise_researcher r ON r.id = researcher_id
                WHERE study_id = %s AND opened_at IS NOT NULL
            ))
            """,
            [study.id],
        )
        sums = cursor.fetchone()
    yield _digest(sums)


def _digest(facts: object) -> str:
    return sha256(repr(facts).encode()).hexdigest()


def _is_fresh(report: Report, study: Study) -> bool:
    """The last digest takes a large join, and is needed only if a grade has changed in some study."""
    (layout, outline, everyone, own), now = report.fingerprint.split(), _fingerprint(study)
    if next(now) != outline:
        return False
    if (latest := next(now)) != everyone:
        if next(now) != own:
            return False
        unchanged = Report.objects.filter(id=report.id, fingerprint=report.fingerprint)
        unchanged.update(fingerprint=f"{layout} {outline} {latest} {own}")
    return True


def refresh_report(study: Study) -> Report:
    """The report of the study as it is now."""
    while True:
        if (report := stored_report(study)) and _is_fresh(report, study):
            return report
        fingerprint, begun = " ".join([str(LAYOUT), *_fingerprint(study)]), timezone.now()
        before = _subjects(study)
        # Pages import this module, and should not wait for SciPy until a report is really made.
        findings: Findings = import_string("judging.reporting.building.build_report")(study)
        with transaction.atomic():
            lock_until_commit(f"report {study.id}")
            if before <= _subjects(study):  # else someone withdrew meanwhile
                fields = {"fingerprint": fingerprint, "content": findings.dump(), "made_at": begun}
                return Report.objects.update_or_create(study=study, defaults=fields)[0]


def _subjects(study: Study) -> set[tuple[int, ...]]:
    """The researchers, and the pools that hold their grades."""
    return {*study.researchers.values_list("id"), *Pool.objects.of(study).judged().values_list("researcher", "id")}


def discard_report(study: Study) -> None:
    """Call it in the transaction that erases a researcher or their grades."""
    lock_until_commit(f"report {study.id}")
    Report.objects.filter(study=study).delete()


@repeatable
def refresh_on_worker(step: Step) -> None:
    refresh_report(step.job.study)


def find_report(study: Study, *, asked: bool = False) -> Standing:
    """What a page can show at once. If that is out of date, a worker is set to make it again."""
    if study.is_small:
        return Standing(refresh_report(study), False, None)
    if (report := stored_report(study)) and _is_fresh(report, study):
        return Standing(report, False, None)
    job = study.jobs.filter(kind=REPORT).order_by("id").last()
    resting = job and job.ended_at and timezone.now() - job.ended_at < REST and (report or job.state != Job.State.DONE)
    if (asked or not resting) and not (job and job.state == Job.State.RUNNING):
        with suppress(Refusal), transaction.atomic():
            study.jobs.filter(kind=REPORT, ended_at__isnull=False).delete()
            job = create_job(study, REPORT)
            add_stage(job, "Analysing the judgments", refresh_on_worker)
    return Standing(report, True, job)
