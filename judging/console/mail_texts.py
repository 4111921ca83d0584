"""Editing, previewing and testing what the mail says."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from expertise.access import study_view
from expertise.models.studies import Study
from expertise.studies import log_event
from judging.mail.delivery import send_test
from judging.mail.letters import sample_letter
from judging.mail.texts import PLACEHOLDER, PLACEHOLDERS, text_for
from judging.models.mail import Message

KINDS = (Message.Kind.INVITATION, Message.Kind.REMINDER)


class Wording(forms.Form):
    subject = forms.CharField(max_length=200)
    body = forms.CharField(label="Text", max_length=10_000, widget=forms.Textarea({"rows": 14}))

    def clean_subject(self) -> str:
        if "{link}" in self.cleaned_data["subject"]:
            raise forms.ValidationError("Keep {link} out of the subject, which mail servers write to their logs.")
        return self._known("subject")

    def clean_body(self) -> str:
        if "{link}" not in self.cleaned_data["body"]:
            raise forms.ValidationError("The text needs {link}, or nobody can answer.")
        return self._known("body")

    def _known(self, name: str) -> str:
        text = str(self.cleaned_data[name]).replace("\r\n", "\n")
        if unknown := [found for found in PLACEHOLDER.findall(text) if found not in PLACEHOLDERS]:
            raise forms.ValidationError(f"{{{unknown[0]}}} is not a placeholder.")
        if set("{}") & set(PLACEHOLDER.sub("", text)):
            raise forms.ValidationError("A brace stands alone. Write each placeholder in single braces, as in {name}.")
        return text


class TestAddress(forms.Form):
    address = forms.EmailField(
        label="Your address", help_text="The test has a made-up name and a link that is nobody's."
    )


@study_view
def mail_text(request: HttpRequest, study: Study, kind: str, language: str) -> HttpResponse:
    _require(kind, language)
    own = study.mail_texts.filter(kind=kind, language=language)
    form = Wording(request.POST if "save" in request.POST else None, initial=text_for(study, kind, language)._asdict())
    test = TestAddress(
        request.POST if "test" in request.POST else None, initial={"address": getattr(request.user, "email", "")}
    )
    if form.is_valid():
        study.mail_texts.update_or_create(kind=kind, language=language, defaults=form.cleaned_data)
        log_event(study, request.user, f"changed the {kind} text ({language})")
        messages.success(request, "The text is saved. Mail that is still waiting will use it too.")
    elif test.is_valid():
        send_test(study, kind, language, test.cleaned_data["address"], request.user)
        messages.success(request, f"The mail server took the test for {test.cleaned_data['address']}.")
    elif "reset" in request.POST:
        own.delete()
    else:
        context = {
            "study": study,
            "kind": kind,
            "language": language,
            "kinds": KINDS,
            "languages": settings.LANGUAGES,
            "form": form,
            "test": test,
            "edited": own.exists(),
            "placeholders": PLACEHOLDERS,
            "letter": sample_letter(study, kind, language),
        }
        return render(request, "console/mail_text.html", context)
    return redirect(request.path)


@study_view
def mail_html(request: HttpRequest, study: Study, kind: str, language: str) -> HttpResponse:
    """Mail can only be styled inline, which this one page allows, in a sandbox."""
    _require(kind, language)
    policy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
    return HttpResponse(sample_letter(study, kind, language).html, headers={"Content-Security-Policy": policy})


def _require(kind: str, language: str) -> None:
    if kind not in KINDS or language not in dict(settings.LANGUAGES):
        raise Http404
