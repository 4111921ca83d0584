"""What the directory's pages and its API have in common."""

import ipaddress
import math
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from expertise.errors import Refusal
from expertise.limits import client_address, take
from expertise.models.studies import Study
from expertise.withdrawing import keyed_hasher
from search.directory import Directory
from search.queries import Query

REQUESTS_PER_MINUTE = 120

View = Callable[..., HttpResponse]


def public_view(fail: Callable[[HttpRequest, int, str], HttpResponse]) -> Callable[[View], View]:
    """Gives a view the directory that the URL names, if it is on, in the visitor's language.

    `fail` makes the reply for an error's status and message.
    """

    def decorate(view: View) -> View:
        @require_safe
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
            with translation.override(translation.get_language_from_request(request)):
                return answer(request, slug, **arguments)

        def answer(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
            if wait := math.ceil(take(_client_key(request), REQUESTS_PER_MINUTE, 60)):
                response = fail(request, 429, _("Too many requests. Try again in a minute."))
                response["Retry-After"] = wait
                return response
            try:
                if not (study := Study.objects.filter(slug=slug, public_directory=True).first()):
                    raise Http404
                return view(request, Directory(study), **arguments)
            except Http404:
                return fail(request, 404, _("There is nothing at this address."))
            except Refusal as refusal:
                return fail(request, 400, str(refusal))

        return guarded

    return decorate


def typed_query(request: HttpRequest) -> Query | None:
    typed = request.GET.get("q", "").strip()
    return Query.parse(typed) if typed else None


def _client_key(request: HttpRequest) -> str:
    """A hash, so that visitors' addresses are not stored. One IPv6 subscriber has a whole /64."""
    client = client_address(request)
    if ":" in client and "." not in client:
        with suppress(ValueError):
            client = str(ipaddress.ip_network((client, 64), strict=False))
    return "directory " + keyed_hasher()("client", client)[:24]
