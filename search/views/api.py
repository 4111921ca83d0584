"""The public directory as read-only JSON."""

from collections.abc import Callable, Sequence
from typing import Any

from django.core.paginator import InvalidPage, Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse

from search.directory import Directory, Person
from search.views.public import public_view, typed_query

PAGE_LENGTH = 50


def reply(body: dict[str, Any], status: int = 200) -> HttpResponse:
    headers = {"Access-Control-Allow-Origin": "*"}
    return JsonResponse(body, status=status, headers=headers, json_dumps_params={"ensure_ascii": False})


api_view = public_view(lambda _request, status, message: reply({"error": message}, status))


@api_view
def researchers(request: HttpRequest, directory: Directory) -> HttpResponse:
    found = directory.find(typed_query(request), request.GET.get("area", ""), request.GET.get("tag", ""))
    return _page(request, found, lambda part: [_person(request, directory, p) for p in directory.describe(part)])


@api_view
def researcher(request: HttpRequest, directory: Directory, handle: str) -> HttpResponse:
    if (found := directory.researcher(handle)) is None:
        raise Http404
    similar = [{"id": person.handle, "name": person.name} for person in directory.similar_to(found)]
    return reply({**_person(request, directory, directory.describe([found])[0]), "similar": similar})


@api_view
def tags(request: HttpRequest, directory: Directory) -> HttpResponse:
    return _page(
        request,
        directory.tags(),
        lambda part: [{"id": t.tag, "text": t.text, "researchers": t.researchers} for t in part],
    )


@api_view
def areas(request: HttpRequest, directory: Directory) -> HttpResponse:
    return _page(request, directory.areas(), lambda part: [{"name": name, "researchers": n} for name, n in part])


@api_view
def suggestions(request: HttpRequest, directory: Directory) -> HttpResponse:
    return reply({"results": directory.suggest(request.GET.get("q", ""))})


def _page(request: HttpRequest, items: Sequence[Any], describe: Callable[[Sequence[Any]], list[Any]]) -> HttpResponse:
    try:
        page = Paginator(items, PAGE_LENGTH).page(request.GET.get("page") or 1)
    except InvalidPage:
        raise Http404 from None
    following = request.GET.copy()
    following["page"] = str(page.number + 1)
    address = request.build_absolute_uri(f"?{following.urlencode()}") if page.has_next() else None
    return reply({"count": len(items), "next": address, "results": describe(list(page))})


def _person(request: HttpRequest, directory: Directory, person: Person) -> dict[str, Any]:
    return {
        "id": person.handle,
        "name": person.name,
        "area": person.area,
        "url": request.build_absolute_uri(reverse("directory-person", args=[directory.study.slug, person.handle])),
        "tags": [{"id": tag.id, "text": tag.text} for tag in person.tags],
    }
