"""What a researcher can do once they have rated: see their profile, add to it, take their data, and withdraw."""

import re

import orjson
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from judging.deleting import withdraw
from judging.form.links import page, personal_view
from judging.form.own_data import own_data, own_profile
from judging.models.invitations import Invitation
from recommenders.normal_form import tag_id

MOST_MISSING, LONGEST_TAG = 100, 200


class Additions(forms.Form):
    missing_tags = forms.CharField(
        label=gettext_lazy("Tags that we missed"),
        help_text=gettext_lazy("One on each line, or separated by commas."),
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 3}),
    )
    comment = forms.CharField(
        label=gettext_lazy("A comment for the organisers"),
        required=False,
        max_length=10_000,
        widget=forms.Textarea({"rows": 3}),
    )

    def clean_missing_tags(self) -> list[str]:
        """A comma between digits is part of a name, as in "1,3-butadiene"."""
        tags: dict[str, str] = {}
        for part in re.split(r"[\n;]|(?<!\d),|,(?!\d)", self.cleaned_data["missing_tags"]):
            if text := " ".join(part.split()):
                tags.setdefault(tag_id(text), text)
        if len(tags) > MOST_MISSING or any(len(text) > LONGEST_TAG for text in tags.values()):
            message = _("Please give at most %(tags)s tags, each of at most %(length)s characters.")
            raise forms.ValidationError(message % {"tags": MOST_MISSING, "length": LONGEST_TAG})
        return list(tags.values())

    def clean_comment(self) -> str:
        return str(self.cleaned_data["comment"]).replace("\r\n", "\n")


@personal_view
def profile(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    if not invitation.consented_at:
        return redirect(invitation.path)
    study, this = invitation.researcher.study, Invitation.objects.filter(id=invitation.id)
    if "listed" in request.POST:
        this.update(listed=request.POST["listed"] == "yes" and study.public_directory)
        return redirect(f"{request.path}#directory")
    stored = {"missing_tags": "\n".join(invitation.missing_tags), "comment": invitation.comment}
    form = Additions(request.POST if "add" in request.POST else None, initial=stored)
    if form.is_bound and study.closed:
        return page(request, "closed", invitation, status=409)
    if form.is_valid():
        this.update(**form.cleaned_data)
        return redirect(f"{request.path}?saved")
    tags = own_profile(invitation)
    finished = invitation.researcher.pools.filter(finished_at__isnull=False).exists()
    text = ", ".join(tags["highly"] + tags["added"] + tags["partly"])
    return page(request, "profile", invitation, form=form, finished=finished, text=text, tags=tags)


@personal_view
def profile_file(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    tags = own_profile(invitation)
    headings = {"highly": _("Highly relevant"), "added": _("Added by you"), "partly": _("Partly relevant")}
    parts = ["\n".join([heading, *(f"  {tag}" for tag in tags[key])]) for key, heading in headings.items() if tags[key]]
    return _download(
        "\n\n".join([invitation.researcher.name, *parts]) + "\n", "profile.txt", "text/plain; charset=utf-8"
    )


@personal_view
def data_file(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    return _download(orjson.dumps(own_data(invitation), option=orjson.OPT_INDENT_2), "my-data.json", "application/json")


@personal_view
def leave(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    if "withdraw" not in request.POST:
        return page(request, "withdraw", invitation)
    withdraw(invitation.researcher)
    return render(request, "form/withdrawn.html", {"forget": invitation.path})


def _download(content: str | bytes, name: str, kind: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type=kind, headers={"Content-Disposition": disposition})
