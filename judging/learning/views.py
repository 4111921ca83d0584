from dataclasses import replace

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from expertise.access import study_view
from expertise.errors import Refusal
from expertise.jobs.presence import worker_running
from expertise.models.jobs import Job
from expertise.models.studies import Study
from judging.learning import adding, training
from judging.learning.forms import ModelForm, PatternsForm, UploadForm
from judging.learning.patterns import apply_patterns, clear_patterns, mined_patterns
from judging.learning.uploads import read_upload
from judging.models.findings import Experiment
from judging.models.pools import Pool
from judging.reporting.exhibits import Findings
from judging.reporting.keeping import find_report
from judging.reporting.views import describe_standing, present
from recommenders.learners import FOLDS

page = require_http_methods(["GET", "HEAD", "POST"])


@page
@study_view
def learning(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        training.start_training(study, request.user)
        return redirect(request.path)
    experiment = Experiment.objects.filter(study=study).first()
    context = {"experiment": experiment, "respondents": training.count_respondents(study), "needed": FOLDS}
    if experiment:
        context |= present(study, Findings.load(experiment.content), "learning-file")
    return render(request, "findings/learning.html", context | _last_job(study, training.KIND))


@page
@study_view
def recommenders(request: HttpRequest, study: Study) -> HttpResponse:
    studies = Study.objects.run_by(request.user)
    sent = request.POST.get("add")
    upload_form = UploadForm(request.POST, request.FILES) if sent == "upload" else UploadForm()
    model_form = ModelForm(request.POST if sent == "model" else None, study=study, studies=studies)
    try:
        if upload_form.is_valid():
            file, name, pooled, saw_grades = upload_form.cleaned_data.values()
            upload = read_upload(file.name, file, file.size, name)
            adding.add_uploaded(study, upload, request.user, pooled=pooled, saw_grades=saw_grades)
            return redirect(request.path)
        if model_form.is_valid():
            slug, learner = model_form.cleaned_data["model"].split()
            source = get_object_or_404(studies, slug=slug)
            adding.add_learned(study, source, learner, request.user, pooled=model_form.cleaned_data["pooled"])
            return redirect(request.path)
    except Refusal as refusal:
        (upload_form if sent == "upload" else model_form).add_error(None, str(refusal))
    context = {
        "added": study.added_recommenders.order_by("name").values("name", "origin", "pooled"),
        "upload_form": upload_form,
        "model_form": model_form,
    }
    return render(request, "findings/recommenders.html", context | _last_job(study, adding.KIND))


@require_POST
@study_view
def change_recommender(request: HttpRequest, study: Study) -> HttpResponse:
    name, change = request.POST.get("name", ""), request.POST.get("change")
    if change == "remove":
        adding.remove_added(study, name, request.user)
    else:
        messages.success(request, adding.set_pooled(study, name, request.user, pooled=change == "pool"))
    return redirect("recommenders", study.slug)


@page
@study_view
def patterns(request: HttpRequest, study: Study) -> HttpResponse:
    if "clear" in request.POST:
        messages.success(request, clear_patterns(study, request.user))
        return redirect(request.path)
    standing = find_report(study)
    context = describe_standing(study, standing)
    if report := standing.report:
        mined = mined_patterns(report)
        form = PatternsForm(request.POST or None, mined=mined, study=study, studies=Study.objects.run_by(request.user))
        if form.is_valid():
            chosen = form.cleaned_data
            messages.success(request, apply_patterns(chosen["study"], report, chosen["patterns"], request.user))
            return redirect(request.path)
        findings = Findings.load(report.content)
        findings = replace(findings, sections=[each for each in findings.sections if each.slug == "patterns"])
        context |= present(study, findings, "report-file") | {"form": form if mined else None}
    return render(request, "findings/patterns.html", context)


@study_view
def follow_up(request: HttpRequest, study: Study) -> HttpResponse:
    counts = {"pools": Count("id"), "given": Count("frozen_at"), "finished": Count("finished_at")}
    rounds = Pool.objects.of(study).values("round").annotate(**counts).order_by("round")
    context = {"study": study, "respondents": training.count_respondents(study), "rounds": rounds}
    return render(request, "findings/follow_up.html", context)


def _last_job(study: Study, kind: str) -> dict[str, object]:
    job = study.jobs.filter(kind=kind).order_by("id").last()
    waiting = job and job.state == Job.State.RUNNING
    return {"study": study, "job": job, "waiting": waiting, "worker_running": not waiting or worker_running()}
