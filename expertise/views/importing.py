import tempfile

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST

from expertise.access import study_view
from expertise.enriching.starting import start_fetch, start_roster
from expertise.errors import Refusal
from expertise.importing import staging
from expertise.importing.review import settle_doubts
from expertise.jobs.presence import worker_running
from expertise.models.imports import Import
from expertise.models.jobs import Job
from expertise.models.studies import Study
from expertise.readers.columns import CHOICES
from expertise.views.forms import FetchForm, RosterForm, UploadForm, cleaned, numbers_posted
from expertise.views.uploads import receive_files


@study_view
def import_page(request: HttpRequest, study: Study) -> HttpResponse:
    context = {
        "study": study,
        "jobs": study.jobs.running().filter(kind__in=["import", "fetch"]),
        "worker_running": worker_running(),
        "imports": study.imports.exclude(state=Import.State.READING).defer("report").order_by("-id")[:20],
        "doubts": study.doubts.filter(settled=False).count(),
        "identified": study.researchers.filter(~Q(orcid="") | ~Q(openalex_id="")).count(),
        "upload_form": UploadForm(),
        "fetch_form": FetchForm(),
        "roster_form": RosterForm(),
    }
    return render(request, "importing/start.html", context)


@csrf_exempt  # It is checked once the files are in.
@require_POST
@study_view
def upload(request: HttpRequest, study: Study) -> HttpResponse:
    with tempfile.TemporaryFile() as spool:
        return _start_upload(request, study, receive_files(request, spool))


@csrf_protect
def _start_upload(request: HttpRequest, study: Study, files: list[staging.Upload]) -> HttpResponse:
    if not files:
        raise Refusal("Choose at least one file, or a folder.")
    return _follow(staging.start_upload(study, files, request.user, **cleaned(UploadForm(request.POST))))


@require_POST
@study_view
def fetch_works(request: HttpRequest, study: Study) -> HttpResponse:
    return _follow(start_fetch(study, request.user, **cleaned(FetchForm(request.POST))))


@require_POST
@study_view
def fetch_roster(request: HttpRequest, study: Study) -> HttpResponse:
    return _follow(start_roster(study, request.user, **cleaned(RosterForm(request.POST))))


@study_view
def report(request: HttpRequest, study: Study, import_id: int) -> HttpResponse:
    pending = get_object_or_404(study.imports, id=import_id)
    if request.method == "POST":
        return _decide(request, pending)
    if pending.job and (pending.job.state == Job.State.RUNNING or pending.state == Import.State.READING):
        return _follow(pending.job)
    found = pending.report
    lines = [(kind, *line) for kind in ("skipped", "notes") for line in found.get(kind, [])]
    context = {
        "study": study,
        "pending": pending,
        "report": found,
        "is_preview": pending.state == Import.State.PREVIEWED,
        "page": Paginator(lines, 100).get_page(request.GET.get("page")),
        "columns": _open_columns(pending),
        "choices": CHOICES,
        "doubts": study.doubts.filter(settled=False).count(),
    }
    return render(request, "importing/report.html", context)


@study_view
def review(request: HttpRequest, study: Study) -> HttpResponse:
    doubts = study.doubts.filter(settled=False).order_by("author", "id")
    if request.method == "POST":
        choices = {id: choice or None for id, choice in numbers_posted(request, "doubt-").items()}
        messages.success(request, f"Settled: {settle_doubts(study, choices, request.user):,}.")
        return redirect(request.get_full_path())
    page = Paginator(doubts, 25).get_page(request.GET.get("page"))
    people = study.researchers.in_bulk({id for doubt in page for id in doubt.candidates})
    rows = [(doubt, [people[id] for id in doubt.candidates if id in people]) for doubt in page]
    return render(request, "importing/review.html", {"study": study, "page": page, "rows": rows})


def _decide(request: HttpRequest, pending: Import) -> HttpResponse:
    if "confirm" in request.POST:
        return _follow(staging.confirm_import(pending, request.user))
    if "discard" in request.POST:
        staging.discard_import(pending)
        messages.success(request, "The preview was discarded. Nothing was imported.")
        return redirect("import", pending.study.slug)
    posted = {label: request.POST.get(f"column-{n}", "") for n, label in enumerate(_open_columns(pending))}
    if not (answers := {label: name for label, name in posted.items() if name in CHOICES}):
        raise Refusal("Say what at least one of the columns holds.")
    return _follow(staging.answer_questions(pending, answers))


def _open_columns(pending: Import) -> dict[str, list[str]]:
    """From each heading that a table asks about to a few of its values."""
    questions = pending.report.get("questions", [])
    return {label: values for question in questions for label, values in question["columns"]}


def _follow(job: Job) -> HttpResponse:
    return redirect("job", job.study.slug, job.id)
