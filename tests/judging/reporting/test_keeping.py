import io

import pytest

from expertise.importing.batch import import_sources
from expertise.models.studies import Study
from expertise.readers.files import read_stream
from expertise.studies import log_event
from judging.deleting import delete_judgments
from judging.models.findings import Report
from judging.models.pools import Judgment, Pool
from judging.reporting import building, keeping
from tests.judged_studies import add_crowd, erase, evaluate

PAGE = "/studies/soil/report/"
CORRECTED = b'{"id": "r000", "name": "Dr r000", "area": "Air"}'


@pytest.mark.parametrize(
    "change",
    [
        lambda study: Judgment.objects.filter(pk=Judgment.objects.first().pk).update(seq=2),
        lambda study: Pool.objects.filter(researcher__key="r000").update(too_fast=True),
        lambda study: Pool.objects.filter(researcher__key="r000").update(finished_at=None),
        lambda study: add_crowd(study, 1, first=9),
        lambda study: import_sources(study, read_stream("file.jsonl", io.BytesIO(CORRECTED), len(CORRECTED))),
    ],
)
def test_the_report_is_made_again_only_after_a_change(study, change):
    add_crowd(study, 2)
    made_at = keeping.refresh_report(study).made_at
    add_crowd(Study.objects.create(slug="other"), 1)
    log_event(study, "an admin", "exported qrels")
    assert keeping.refresh_report(study).made_at == made_at
    change(study)
    assert keeping.refresh_report(study).made_at > made_at


def test_a_large_study_is_analysed_on_a_worker_and_old_figures_say_so(study, console, run_jobs, large):
    add_crowd(study, 2)
    assert "The judgments are being analysed" in console.get(PAGE).text
    assert console.get(PAGE + "ndcg.csv").url == PAGE
    run_jobs()
    assert "2 of 2 researchers responded" in console.get(PAGE).text
    add_crowd(study, 1, first=2)
    page = console.get(PAGE).text
    assert "The study has changed since these figures." in page and "2 of 2 researchers" in page
    console.post(PAGE)
    run_jobs()
    page = console.get(PAGE).text
    assert "The study has changed" not in page and "3 of 3 researchers" in page


def test_someone_who_withdraws_is_gone_from_the_next_page(study, console, run_jobs, large):
    add_crowd(study, 3)
    console.get(PAGE)
    run_jobs()
    erase(study, "r000")
    assert not Report.objects.exists()
    assert "The judgments are being analysed" in console.get(PAGE).text
    run_jobs()
    assert "2 of 2 researchers responded" in console.get(PAGE).text


def reset(study, key):
    delete_judgments(study, Pool.objects.filter(researcher__key=key), "an admin")


@pytest.mark.parametrize("delete", [erase, reset])
def test_a_report_that_was_under_way_when_grades_were_deleted_is_not_kept(study, monkeypatch, delete):
    add_crowd(study, 3)
    build = building.build_report

    def overtaken(study):
        findings = build(study)
        if findings.figures["respondents"] == 3:
            delete(study, "r000")
        return findings

    monkeypatch.setattr(building, "build_report", overtaken)
    assert evaluate(study)["respondents"] == 2
