"""The list of studies, and the page that shows where one stands."""

from collections import Counter
from itertools import chain, count
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from expertise.access import study_view
from expertise.coverage import summarise
from expertise.jobs.planning import end_job
from expertise.jobs.presence import worker_running
from expertise.models.jobs import Job
from expertise.models.records import Researcher
from expertise.models.studies import Study
from expertise.studies import log_event
from judging.funnel import funnel
from judging.generating.starting import is_outdated
from judging.mail.campaigns import outbox_counts, why_waiting
from judging.models.generations import Generation
from judging.models.pools import Pool


class NewStudy(forms.Form):
    title = forms.CharField(max_length=200, help_text="Researchers will see it. You can change it later.")


@login_required
def study_list(request: HttpRequest) -> HttpResponse:
    form = NewStudy(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect(_create(form.cleaned_data["title"], request.user))
    studies = list(Study.objects.run_by(request.user).order_by("-id"))
    people = dict(Researcher.objects.filter(study__in=studies).values_list("study").annotate(Count("id")))
    finished = Pool.objects.finished().filter(researcher__study__in=studies).values_list("researcher__study")
    respondents = dict(finished.annotate(Count("researcher", distinct=True)))
    rows = [(study, people.get(study.id, 0), respondents.get(study.id, 0)) for study in studies]
    return render(request, "console/studies.html", {"rows": rows, "form": form})


@study_view
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    counts, generation = funnel(study), Generation.objects.filter(study=study).newest()
    latest = study.jobs.order_by("kind", "-id").distinct("kind")
    context = {
        "study": study,
        "counts": counts,
        "unpooled": counts["researchers"] - counts["pooled"],
        "generation": generation,
        "stale": generation and is_outdated(generation),
        "coverage": summarise(study),
        "doubts": study.doubts.filter(settled=False).count(),
        "next": _next_step(study, counts),
        "sample": Pool.objects.of(study).order_by("researcher").values_list("researcher", flat=True).first(),
        "jobs": [job for job in latest.defer("params", "result") if job.state in (Job.State.RUNNING, Job.State.FAILED)],
        "worker_running": worker_running(),
        "outbox": outbox_counts(study),
        "why_waiting": why_waiting(study),
    }
    return render(request, "console/overview.html", context)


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


@transaction.atomic
def _create(title: str, admin: Any) -> Study:
    stem = slugify(title)[:40].strip("-_") or "study"
    taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    slug = next(slug for slug in chain([stem], (f"{stem}-{n}" for n in count(2))) if slug not in taken)
    study = Study.objects.create(slug=slug, title=title)
    study.admins.add(admin)
    log_event(study, admin, "created the study")
    return study


def _next_step(study: Study, counts: Counter[str]) -> str:
    if not study.publications.exists():
        return "import"
    if not counts["pooled"]:
        return "generate"
    if study.closed or counts["finished"] == counts["pooled"]:
        return "export"
    if counts["invited"] or counts["started"]:
        return "follow"
    return "invite" if study.organiser else "preview"
