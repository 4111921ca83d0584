"""An admin's searches."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone

from expertise.access import study_view
from expertise.errors import Refusal
from expertise.jobs.presence import worker_running
from expertise.models.studies import Study
from recommenders.feedback import METHODS
from recommenders.terms import fold
from search.claims import Claims, count_tags, strongest_first, suggest_tags
from search.directory import listed_in
from search.experts import TOPIC_TAGS, find_experts
from search.feedback import explain, keep_listing, search_digest
from search.hits import LIST_LENGTH, Found
from search.index.sweeping import share_indexed, update_index
from search.models import Listing, Source
from search.neighbours import related_tags, similar_researchers
from search.publications import find_publications
from search.queries import Query
from search.reviewers import find_reviewers
from search.web import describe_web, search_web

CATCH_UP_SECONDS = 2.0
# Marking without JavaScript reloads the page each time, and must not ask the web each time.
WEB_RESULTS_LIFE = timedelta(hours=1)
PEOPLE_PER_PAGE = 50


def study_context(study: Study) -> dict[str, Any]:
    """Brings the index up to date if that is quick, and gives what every search page shows."""
    if study.is_small:
        update_index(study, CATCH_UP_SECONDS)
    share = share_indexed(study)
    indexed = None if share is None else min(int(share * 100), 99)
    context = {"study": study, "indexed": indexed, "home": reverse("search", args=[study.slug])}
    return context | {"worker_running": share is None or worker_running()}


def areas_of(study: Study) -> list[str]:
    return sorted(study.researchers.exclude(area="").values_list("area", flat=True).distinct(), key=fold)


@study_view
def search(request: HttpRequest, study: Study) -> HttpResponse:
    typed = " ".join(request.GET.get("q", "").split())
    source = request.GET["source"] if request.GET.get("source") in Source.values else Source.RESEARCHERS.value
    area = "" if source == Source.WEB else request.GET.get("area", "")
    context = study_context(study) | {"typed": typed, "source": source, "area": area, "areas": areas_of(study)}
    context["sources"] = [choice for choice in Source if choice != Source.WEB or settings.SEARXNG_URL]
    if not typed:
        context |= {"listed": listed_in(study).count(), "empty": not study.researchers.exists()}
        return render(request, "search/search.html", context)
    try:
        if source == Source.WEB:
            found, listing = _web(request, study, typed)
        else:
            find = find_experts if source == Source.RESEARCHERS else find_publications
            found = find(study, Query.parse(typed), area)
            entries = [hit.entry for hit in found.hits]
            listing = keep_listing(study, request.user, source, typed, area, entries) if entries else None
    except Refusal as refusal:
        return render(request, "search/search.html", context | {"fault": str(refusal)})
    if listing:
        hits = {hit.entry["key"]: hit for hit in found.hits}
        for key, relevant in listing.marks.items():
            hits[key].mark = relevant
        context |= {"hits": [hits[key] for key in listing.order], "status": explain(listing), "methods": METHODS}
    return render(request, "search/search.html", context | {"found": found, "listing": listing})


def _web(request: HttpRequest, study: Study, typed: str) -> tuple[Found, Listing | None]:
    same = Listing.objects.filter(study=study, admin=request.user.pk, digest=search_digest(Source.WEB, typed, ""))
    if listing := same.filter(fetched_at__gt=timezone.now() - WEB_RESULTS_LIFE).defer("vectors").first():
        return describe_web(listing.results, typed, listing.note), listing
    entries, note = search_web(typed)
    listing = keep_listing(study, request.user, Source.WEB, typed, "", entries) if entries else None
    same.update(fetched_at=timezone.now(), note=note)
    return describe_web(entries, typed, note), listing


@study_view
def suggestions(request: HttpRequest, study: Study) -> HttpResponse:
    return JsonResponse({"results": suggest_tags(Claims(study.id), request.GET.get("q", ""))})


@study_view
def reviewers(request: HttpRequest, study: Study) -> HttpResponse:
    """Posted, so that an unpublished abstract reaches no log or history. Nothing of it is stored."""
    given = {name: request.POST.get(name, "").replace("\0", "") for name in ("manuscript", "authors", "area")}
    context = study_context(study) | given | {"areas": areas_of(study)}
    if request.method == "POST":
        try:
            context["found"] = find_reviewers(study, given["manuscript"], given["authors"], given["area"])
        except Refusal as refusal:
            context["fault"] = str(refusal)
    return render(request, "search/reviewers.html", context)


@study_view
def tag(request: HttpRequest, study: Study, tag: str) -> HttpResponse:
    context, area = study_context(study), request.GET.get("area", "")
    claims = strongest_first(Claims(study.id).on([tag]))
    if not claims:
        raise Http404
    people = study.researchers.in_bulk([claim.researcher for claim in claims])
    rows = [(people[claim.researcher], claim) for claim in claims if claim.researcher in people]
    leading = Claims(study.id, [claim.researcher for claim in claims[:LIST_LENGTH]]).leading(2 * TOPIC_TAGS)
    in_area = [row for row in rows if not area or row[0].area == area]
    context |= {
        "tag": count_tags(claims)[0],
        "approved": sum(claim.approved for claim in claims),
        "page": Paginator(in_area, PEOPLE_PER_PAGE).get_page(request.GET.get("page")),
        "related": related_tags(tag, leading),
        "areas": sorted({person.area for person, _ in rows} - {""}, key=fold),
        "area": area,
    }
    return render(request, "search/tag.html", context)


@study_view
def similar(request: HttpRequest, study: Study, researcher_id: int) -> HttpResponse:
    researcher = get_object_or_404(study.researchers, id=researcher_id)
    context = study_context(study)
    own = strongest_first(Claims(study.id, [researcher.id]).all())
    neighbours = similar_researchers(researcher, own)
    people = study.researchers.in_bulk([neighbour.researcher for neighbour in neighbours])
    context |= {
        "researcher": researcher,
        "claims": sorted(own, key=lambda claim: (not claim.added, -(claim.grade or 0))),
        "neighbours": [(people[key], shared) for key, shared, _ in neighbours if key in people],
    }
    return render(request, "search/similar.html", context)
