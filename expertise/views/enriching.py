from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from expertise import coverage
from expertise.access import study_view
from expertise.enriching.filling import settle_suggestions
from expertise.enriching.starting import start_enrichment
from expertise.importing.review import disown
from expertise.jobs.presence import worker_running
from expertise.models.enrichment import Suggestion
from expertise.models.imports import Record
from expertise.models.studies import Study
from expertise.views.forms import EnrichForm, cleaned, numbers_posted


@study_view
def enrich(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        start_enrichment(study, request.user, **cleaned(EnrichForm(request.POST)))
        return redirect("enrich", study.slug)
    job = study.jobs.filter(kind="enrichment").order_by("id").last()
    mismatched = study.publications.filter(id__in=job.result.get("mismatched", []) if job else [])
    context = {
        "study": study,
        "job": job,
        "worker_running": worker_running(),
        "form": EnrichForm(),
        "coverage": coverage.summarise(study),
        "suggestions": Suggestion.objects.open_in(study).count(),
        "mismatched": mismatched.only("title", "doi", "study").order_by("title"),
        "has_contact": bool(settings.CONTACT_EMAIL),
        "has_key": bool(settings.OPENALEX_KEY),
    }
    return render(request, "importing/enrich.html", context)


@study_view
def suggestions(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        choices = numbers_posted(request, "suggestion-")
        accepted, dismissed = ([id for id in choices if bool(choices[id]) is wanted] for wanted in (True, False))
        messages.success(request, f"DOIs accepted: {settle_suggestions(study, accepted, dismissed, request.user):,}.")
        return redirect(request.get_full_path())
    listed = Suggestion.objects.open_in(study).select_related("publication").order_by("publication", "id")
    page = Paginator(listed, 25).get_page(request.GET.get("page"))
    return render(request, "importing/suggestions.html", {"study": study, "page": page})


@study_view
def thin(request: HttpRequest, study: Study) -> HttpResponse:
    counts = coverage.current(study)
    page = Paginator((counts and counts.thin) or [], 100).get_page(request.GET.get("page"))
    context = {"study": study, "page": page, "rows": coverage.name_researchers(study, list(page)), "counts": counts}
    return render(request, "importing/thin.html", context)


@study_view
def publication(request: HttpRequest, study: Study, publication_id: int) -> HttpResponse:
    found = get_object_or_404(study.publications, id=publication_id)
    if request.method == "POST":
        authorship = get_object_or_404(found.authorships, id__in=list(numbers_posted(request, "disown-"))[:1])
        disown(study, authorship, request.user)
        messages.success(request, f"“{found.title}” is no longer among {authorship.researcher}’s publications.")
        return redirect("researcher", study.slug, authorship.researcher_id)
    context = {
        "study": study,
        "publication": found,
        "authorships": found.authorships.select_related("researcher").order_by("researcher__name"),
        "records": Record.objects.filter(authorship__publication=found).select_related("authorship__researcher"),
    }
    return render(request, "importing/publication.html", context)
