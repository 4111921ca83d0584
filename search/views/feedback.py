"""The forms of a list of results. With JavaScript they are sent in the background and answered in JSON."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from expertise.access import View, study_view
from expertise.errors import Refusal
from expertise.models.studies import Study
from search import feedback
from search.experiments import start_experiment
from search.models import Listing

MARKS = {"yes": True, "no": False, "none": None}


def wants_json(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def form_view(view: Callable[..., HttpResponse]) -> View:
    """A POST in one transaction, whose refusal reaches a script as JSON."""

    @study_view
    @require_POST
    @wraps(view)
    def guarded(request: HttpRequest, study: Study, **arguments: Any) -> HttpResponse:
        try:
            with transaction.atomic():
                return view(request, study, **arguments)
        except Refusal as refusal:
            if wants_json(request):
                return JsonResponse({"error": str(refusal)}, status=409)
            raise

    return guarded


def read_mark(value: str) -> tuple[str, bool | None]:
    """From a button's value, such as “yes p12”."""
    mark, _, key = value.partition(" ")
    if mark not in MARKS:
        raise Refusal("A result is marked “yes”, “no” or “none”.")
    return key, MARKS[mark]


@form_view
def change_listing(request: HttpRequest, study: Study, listing_id: int) -> HttpResponse:
    listing = Listing.objects.select_for_update().filter(id=listing_id, study=study, admin=request.user.pk).first()
    if listing is None:
        raise Refusal("This list is no longer kept. Search again.")
    anchor = "results"
    if "mark" in request.POST:
        key, relevant = read_mark(request.POST["mark"])
        feedback.mark_result(listing, key, relevant, request.POST.getlist("seen") or listing.order)
        anchor = f"result-{listing.order.index(key) + 1}"
    else:
        match request.POST.get("action"):
            case "reorder":
                feedback.reorder_whole(listing, request.POST.get("method", listing.method))
            case "undo":
                feedback.undo(listing)
            case "clear":
                feedback.clear_marks(listing)
            case "experiment":
                return redirect("labelling", study.slug, start_experiment(listing).id)
            case "prepare" if listing.vectors is None:
                feedback.embeddings_of(listing)
                listing.save(update_fields=["vectors"])
    if wants_json(request):
        state = {"order": listing.order, "marks": listing.marks, "method": listing.method}
        return JsonResponse(state | {"status": feedback.explain(listing)})
    search = urlencode({"q": listing.query, "source": listing.source, "area": listing.area})
    return redirect(f"{reverse('search', args=[study.slug])}?{search}#{anchor}")
