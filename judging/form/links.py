"""From a personal link to its invitation. The link is the only credential: there is no cookie and no account."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from judging.models.invitations import Invitation

View = Callable[..., HttpResponse]
LANGUAGES = dict(settings.LANGUAGES)


def open_view(view: View) -> View:
    """For those with no account. It speaks the browser's language, and tells no other page its address."""

    @csrf_exempt
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def spoken(request: HttpRequest, **arguments: str) -> HttpResponse:
        with translation.override(asked_language(request) or translation.get_language_from_request(request)):
            response = view(request, **arguments)
        response["Referrer-Policy"] = "no-referrer"
        return response

    return spoken


def personal_view(view: View) -> View:
    """Gives the view the link's invitation, in its owner's language."""

    @open_view
    @wraps(view)
    def guarded(request: HttpRequest, token: str) -> HttpResponse:
        invitation = Invitation.objects.select_related("researcher__study").filter(token=token).first()
        if invitation is None:
            return not_recognised(request)
        speak_to(request, invitation)
        if invitation.revoked:
            return render(request, "form/revoked.html", {"study": invitation.researcher.study}, status=410)
        if request.method == "POST" and (asked := asked_language(request)):
            Invitation.objects.filter(id=invitation.id).update(language=asked)
        return view(request, invitation)

    return guarded


def asked_language(request: HttpRequest) -> str:
    """The switch's choice. A GET only shows it; the next button that is pressed stores it."""
    asked = request.POST.get("language") or request.GET.get("language", "")
    return asked if asked in LANGUAGES else ""


def speak_to(request: HttpRequest, invitation: Invitation) -> None:
    translation.activate(asked_language(request) or invitation.spoken_language(invitation.researcher.study))


def page(request: HttpRequest, name: str, invitation: Invitation, status: int = 200, **context: Any) -> HttpResponse:
    context |= {"invitation": invitation, "study": invitation.researcher.study}
    return render(request, f"form/{name}.html", context, status=status)


def not_recognised(request: HttpRequest) -> HttpResponse:
    return render(request, "form/not_recognised.html", status=404)


@open_view
def mangled(request: HttpRequest, token: str = "") -> HttpResponse:
    """Mail programs drop a final slash, and take the punctuation after a link for a part of it."""
    return redirect(f"/r/{token.lower()}/") if token else not_recognised(request)
