"""The public directory's pages."""

import json
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from expertise.errors import Refusal
from search.directory import Directory, Person
from search.queries import Query
from search.views.public import public_view, typed_query

PEOPLE_PER_PAGE, TAGS_PER_PAGE = 25, 200


def _fail(request: HttpRequest, status: int, message: str) -> HttpResponse:
    return render(request, "search/directory/error.html", {"message": message}, status=status)


page_view = public_view(_fail)


@page_view
def people(request: HttpRequest, directory: Directory) -> HttpResponse:
    area = request.GET.get("area", "")
    try:
        query = typed_query(request)
        found = directory.find(query, area)
    except Refusal:
        query, found = None, []
    context = {"typed": request.GET.get("q", ""), "area": area, "areas": directory.areas()}
    return _render(request, directory, "people", context | _listing(request, directory, found, query))


@page_view
def tag(request: HttpRequest, directory: Directory, tag: str) -> HttpResponse:
    if not (found := directory.tag(tag)):
        raise Http404
    return _render(request, directory, "tag", {"tag": found} | _listing(request, directory, directory.find(tag=tag)))


@page_view
def tags(request: HttpRequest, directory: Directory) -> HttpResponse:
    page = Paginator(directory.tags(), TAGS_PER_PAGE).get_page(request.GET.get("page"))
    return _render(request, directory, "tags", {"page": page})


@page_view
def person(request: HttpRequest, directory: Directory, handle: str) -> HttpResponse:
    if (researcher := directory.researcher(handle)) is None:
        raise Http404
    [found] = directory.describe([researcher])
    markup = _json_ld({"@type": "ProfilePage", "mainEntity": _schema_person(request, directory, found)})
    context = {"person": found, "people": directory.similar_to(researcher), "markup": markup}
    return _render(request, directory, "person", context)


def _render(request: HttpRequest, directory: Directory, name: str, context: dict[str, Any]) -> HttpResponse:
    home = reverse("directory", args=[directory.study.slug])
    return render(request, f"search/directory/{name}.html", {"study": directory.study, "home": home, **context})


def _listing(
    request: HttpRequest, directory: Directory, found: list[int], query: Query | None = None
) -> dict[str, Any]:
    page = Paginator(found, PEOPLE_PER_PAGE).get_page(request.GET.get("page"))
    shown = directory.describe(list(page), query)
    items = [
        {"@type": "ListItem", "position": position, "item": _schema_person(request, directory, person)}
        for position, person in enumerate(shown, page.start_index())
    ]
    markup = _json_ld({"@type": "ItemList", "numberOfItems": len(found), "itemListElement": items})
    return {"page": page, "people": shown, "markup": markup}


def _schema_person(request: HttpRequest, directory: Directory, person: Person) -> dict[str, Any]:
    address = request.build_absolute_uri(reverse("directory-person", args=[directory.study.slug, person.handle]))
    return {"@type": "Person", "name": person.name, "url": address, "knowsAbout": [tag.text for tag in person.tags]}


def _json_ld(thing: dict[str, Any]) -> SafeString:
    """With no "<", nothing in it can end its script element."""
    text = json.dumps({"@context": "https://schema.org", **thing}, ensure_ascii=False)
    return mark_safe(text.replace("<", "\\u003c"))
