from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class PrivatePages:
    """Every reply is private unless its view says otherwise, and loads nothing from elsewhere."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Postgres cannot hold this character, so no address or form of ours has it.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            response = render(request, "404.html", status=404)
        elif request.method == "POST" and any("\0" in "".join(values) for _, values in request.POST.lists()):
            response = render(request, "400.html", status=400)
        else:
            response = self.get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        response.setdefault("Cache-Control", "no-store")
        return response
