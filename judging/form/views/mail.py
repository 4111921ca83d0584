"""Stopping mail, and asking for a lost link."""

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy

from expertise.limits import client_address, take
from expertise.withdrawing import keyed_hasher
from judging.form.links import not_recognised, open_view, speak_to
from judging.mail.opting_out import opt_in, opt_out
from judging.mail.queueing import queue_lost_links
from judging.models.invitations import Invitation

REQUESTS_AN_HOUR = 20


class Address(forms.Form):
    email = forms.EmailField(
        label=gettext_lazy("Your e-mail address"),
        widget=forms.EmailInput({"autocomplete": "email"}),
        error_messages=dict.fromkeys(
            ["required", "invalid"], gettext_lazy("Enter an address such as name@example.org.")
        ),
    )


@open_view
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """Mailbox providers POST here with no cookie and follow no redirect (RFC 8058). A GET only shows a button."""
    invitation = Invitation.objects.select_related("researcher__study").filter(unsubscribe_token=token).first()
    if invitation is None:
        return not_recognised(request)
    speak_to(request, invitation)
    if request.method == "POST":
        invitation.opted_out = "undo" not in request.POST
        (opt_out if invitation.opted_out else opt_in)(invitation)
    return render(request, "form/unsubscribe.html", {"opted_out": invitation.opted_out})


@open_view
def lost_link(request: HttpRequest) -> HttpResponse:
    """The answer is the same whether or not the address is in a study."""
    form = Address(request.POST if request.method == "POST" else None)
    context = {"form": form, "can_mail": bool(settings.EMAIL_HOST)}
    if form.is_valid() and context["can_mail"]:
        if take(f"lost link {keyed_hasher()('client', client_address(request))}", REQUESTS_AN_HOUR, 3600):
            return render(request, "form/lost_link.html", {**context, "too_many": True}, status=429)
        queue_lost_links(form.cleaned_data["email"])
        context["asked"] = True
    return render(request, "form/lost_link.html", context)
