from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from expertise.errors import Refusal
from expertise.jobs.planning import Postponed, add_stage, create_job, end_job, stage_outputs
from expertise.jobs.running import MAX_ATTEMPTS, run_next_step
from expertise.models.jobs import Job, Step
from expertise.studies import log_event


@pytest.fixture
def job_of(study, monkeypatch):
    """A job whose stages all call this function."""

    def make(function, *stages):
        monkeypatch.setattr("expertise.jobs.running.import_string", lambda path: function)
        job = create_job(study, "trial")
        for payloads in stages or [[None]]:
            add_stage(job, "Working", "trial.step", payloads)
        return job

    return make


def writes_and_raises(error):
    def step(step):
        log_event(step.job.study, "test", "wrote")
        raise error

    return step


def test_a_stage_waits_for_the_one_before_and_reads_its_outputs(job_of, run_jobs):
    seen = []

    def step(step):
        seen.append(list(stage_outputs(step.job, 1)) if step.stage == 2 else step.payload)
        return str(step.payload).encode()

    job = job_of(step, [1, 2, 3], [None])
    run_next_step()
    assert job.progress() == ("Working", 1, 3)
    run_jobs()
    job.refresh_from_db()
    assert (seen, job.state, Step.objects.count()) == ([1, 2, 3, [b"1", b"2", b"3"]], "done", 0)


@pytest.mark.parametrize(
    ("error", "note"),
    [
        (Refusal("Import someone first."), "Import someone first."),
        (KeyError("secret"), "“Working” failed with KeyError. The log has more."),
        (
            OperationalError("disk full"),
            f"“Working” was interrupted {MAX_ATTEMPTS} times. The database failed: disk full",
        ),
    ],
)
def test_a_job_that_fails_says_why_and_leaves_no_half_step(study, job_of, run_jobs, error, note):
    job = job_of(writes_and_raises(error))
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.note, study.events.count()) == ("failed", note, 0)


def test_a_postponed_step_waits_and_says_for_what(job_of, run_jobs):
    job = job_of(writes_and_raises(Postponed("The budget is spent.", timezone.now() + timedelta(hours=1))))
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.note, run_next_step()) == ("running", "The budget is spent.", False)


def test_one_job_of_a_kind_runs_at_a_time(study, job_of):
    job = job_of(lambda step: None)
    with pytest.raises(Refusal, match="already running"):
        create_job(study, "trial")
    assert [end_job(job, Job.State.CANCELLED), end_job(job, Job.State.DONE), run_next_step()] == [True, False, False]
    assert create_job(study, "trial").state == "running"
