from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_safe

from expertise.access import study_view
from expertise.jobs.presence import worker_running
from expertise.models.studies import Study
from expertise.studies import log_event
from judging.models.findings import Experiment, Report
from judging.reporting.documents import FORMATS, as_document, formats_of, lay_out
from judging.reporting.exhibits import Findings
from judging.reporting.keeping import Standing, find_report, stored_report


@require_http_methods(["GET", "HEAD", "POST"])
@study_view
def report(request: HttpRequest, study: Study) -> HttpResponse:
    standing = find_report(study, asked=request.method == "POST")
    if request.method == "POST":
        return redirect(request.path)
    context = describe_standing(study, standing)
    if standing.report:
        context |= present(study, Findings.load(standing.report.content), "report-file")
    return render(request, "findings/report.html", context)


@require_safe
@study_view
def report_file(request: HttpRequest, study: Study, exhibit: str, suffix: str) -> HttpResponse:
    """From the report that the page showed, even if grades have come in since."""
    stored = stored_report(study) or find_report(study).report
    return send_exhibit(study, stored, exhibit, suffix) if stored else redirect("report", study.slug)


@require_safe
@study_view
def learning_file(request: HttpRequest, study: Study, exhibit: str, suffix: str) -> HttpResponse:
    return send_exhibit(study, get_object_or_404(Experiment, study=study), exhibit, suffix)


@require_safe
@study_view
def document(request: HttpRequest, study: Study) -> HttpResponse:
    if not (stored := find_report(study).report):
        return redirect("report", study.slug)
    log_event(study, request.user, "downloaded the report")
    text = as_document(study, Findings.load(stored.content), stored.made_at)
    return _attachment(text, "text/html", f"{study.slug}-report.html")


def describe_standing(study: Study, standing: Standing) -> dict[str, Any]:
    return {"study": study, "worker_running": not standing.stale or worker_running(), **standing._asdict()}


def present(study: Study, findings: Findings, files: str) -> dict[str, Any]:
    sections = lay_out(findings, lambda exhibit, suffix: reverse(files, args=[study.slug, exhibit.slug, suffix]))
    return {"findings": findings, "sections": sections}


def send_exhibit(study: Study, stored: Report | Experiment, slug: str, suffix: str) -> HttpResponse:
    exhibit = Findings.load(stored.content).exhibits.get(slug)
    if not exhibit or suffix not in formats_of(exhibit):
        raise Http404
    _, content_type, write = FORMATS[suffix]
    return _attachment(write(exhibit), content_type, f"{study.slug}-{slug}.{suffix}")


def _attachment(text: str, content_type: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(text, content_type=f"{content_type}; charset=utf-8", headers=headers)
