from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from expertise.access import study_view
from expertise.jobs.planning import end_job
from expertise.jobs.presence import worker_running
from expertise.models.jobs import Job
from expertise.models.studies import Study


@login_required
def study_list(request: HttpRequest) -> HttpResponse:
    return render(request, "console/base.html")


@study_view
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    return render(request, "console/base.html", {"study": study})


@study_view
def job_progress(request: HttpRequest, study: Study, job_id: int) -> HttpResponse:
    job = get_object_or_404(study.jobs, id=job_id)
    if job.state == Job.State.DONE:
        return redirect(job.result.get("url") or study)
    return render(request, "console/job.html", {"study": study, "job": job, "worker_running": worker_running()})


@require_POST
@study_view
def cancel_job(request: HttpRequest, study: Study, job_id: int) -> HttpResponse:
    end_job(get_object_or_404(study.jobs, id=job_id), Job.State.CANCELLED)
    return redirect(study)
