from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme

from expertise.errors import Refusal
from expertise.models.studies import Study

View = Callable[..., HttpResponseBase]


def study_view(view: View) -> View:
    """Turns the URL's slug into a study that the signed-in admin runs; any other is not found.

    A Refusal sends the admin back to the page that they came from, with its message.
    """

    @login_required
    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        study = get_object_or_404(Study.objects.run_by(request.user), slug=slug)
        try:
            return view(request, study, **arguments)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            back = request.headers.get("Referer", "")
            returnable = request.method == "POST" and url_has_allowed_host_and_scheme(back, request.get_host())
            return redirect(back if returnable else study)

    return guarded
