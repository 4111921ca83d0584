"""The admin's word on authors who may or may not be the study's researchers."""

import tempfile
from collections import defaultdict
from collections.abc import Mapping

from django.db import transaction

from expertise.coverage import recount_later
from expertise.importing.batch import lock_records
from expertise.importing.bylines import disowning
from expertise.importing.intake import Intake, Origin
from expertise.importing.report import Report
from expertise.importing.versions import Changes, Lists, compare, stored_entries_of
from expertise.importing.writing import write
from expertise.models.imports import Doubt
from expertise.models.records import Authorship
from expertise.models.studies import Study
from expertise.records import Work
from expertise.studies import log_event


@transaction.atomic
def settle_doubts(study: Study, choices: Mapping[int, int | None], by: object) -> int:
    """Takes each doubt's researcher, or None for an outsider, and returns how many were settled."""
    lock_records(study)
    people = set(study.researchers.filter(id__in=[id for id in choices.values() if id]).values_list("id", flat=True))
    doubts = [
        doubt
        for doubt in study.doubts.filter(id__in=list(choices), settled=False)
        if choices[doubt.id] is None or choices[doubt.id] in people.intersection(doubt.candidates)
    ]
    with tempfile.TemporaryFile() as spool:
        intake = Intake(spool, Report())
        lists: Lists = defaultdict(dict)
        for doubt in doubts:
            doubt.settled, doubt.researcher_id = True, choices[doubt.id]
            if doubt.researcher_id:
                origin = Origin(doubt.source, doubt.source, doubt.format)
                lists[doubt.researcher_id][origin] = [intake.entry(Work(**doubt.work), origin)]
            doubt.work, doubt.author, doubt.candidates = {}, "", []
        write(study, intake, compare(lists, only_add=True))
    Doubt.objects.bulk_update(doubts, ["settled", "researcher", "work", "author", "candidates"])
    if doubts:
        log_event(study, by, f"Settled {len(doubts):,} doubtful authors.")
        recount_later(study)
    return len(doubts)


@transaction.atomic
def disown(study: Study, authorship: Authorship, by: object) -> None:
    """Takes a paper from a researcher, so that no bibliography's byline gives it to them again."""
    lock_records(study)
    records = stored_entries_of(authorship)
    doubts = [
        Doubt(study=study, digest=disowning(each.title, each.researcher), candidates=[], work={}, settled=True)
        for each in records
    ]
    Doubt.objects.bulk_create(doubts, ignore_conflicts=True)
    with tempfile.TemporaryFile() as spool:
        write(study, Intake(spool, Report()), Changes(stale=records))
    log_event(study, by, "Took a publication from a researcher.")
    recount_later(study)
