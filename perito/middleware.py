import logging
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation

from expertise.outages import describe, is_outage

logger = logging.getLogger(__name__)
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class PrivatePages:
    """Every reply is private unless its view says otherwise, and loads nothing from elsewhere."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        response.setdefault("Cache-Control", "no-store")
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        # Postgres cannot hold this character, and its driver refuses it before anything is written.
        if isinstance(error, ValueError) and "NUL (0x00)" in str(error):
            return render(request, "400.html", status=400)
        if is_outage(error):
            logger.warning(describe(error))
            with translation.override(translation.get_language_from_request(request)):
                return render(request, "500.html", status=503)
        return None
