"""Sending invitations and reminders, and watching the outbox."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from expertise.access import study_view
from expertise.errors import Refusal
from expertise.jobs.presence import worker_running
from expertise.models.studies import Study
from judging.console.researchers import area_choices
from judging.mail import campaigns
from judging.mail.addresses import links_are_local
from judging.mail.audience import Audience, plan_mail
from judging.mail.letters import preview_letter
from judging.mail.queueing import queue_again, queue_mail
from judging.models.mail import Campaign, Message


class Sending(forms.Form):
    kind = forms.ChoiceField(
        label="What to send",
        choices=[("invitation", "Invitations"), ("reminder", "Reminders")],
        initial="invitation",
        widget=forms.RadioSelect,
    )
    area = forms.ChoiceField(required=False)
    pilot = forms.IntegerField(
        label="Random pilot",
        help_text="How many people to draw. Leave it empty for everyone.",
        required=False,
        min_value=1,
    )

    def __init__(self, study: Study, data: object = None) -> None:
        super().__init__(data)  # type: ignore[arg-type]
        self.fields["area"].choices = area_choices(study)  # type: ignore[attr-defined]


@study_view
def mail(request: HttpRequest, study: Study) -> HttpResponse:
    state = request.GET.get("state", "")
    listed = Message.objects.of(study).filter(state__in=[state] if state else ["unknown", "bounced"])
    context = {
        "study": study,
        "campaign": Campaign.of(study),
        "form": Sending(study),
        "counts": campaigns.outbox_counts(study),
        "why_waiting": campaigns.why_waiting(study),
        "worker_running": worker_running(),
        "can_mail": bool(settings.EMAIL_HOST),
        "local_links": links_are_local(),
        "limits": (settings.EMAILS_PER_MINUTE, settings.EMAILS_PER_DAY),
        "state": dict(Message.State.choices).get(state),
        "page": Paginator(listed.select_related("invitation__researcher").order_by("-id"), 50).get_page(
            request.GET.get("page")
        ),
    }
    return render(request, "console/mail.html", context)


@require_POST
@study_view
def send(request: HttpRequest, study: Study) -> HttpResponse:
    """First shows who would get what. A confirmation holds only for the very people that were shown."""
    form, selected = Sending(study, request.POST), request.POST.getlist("researcher")
    if not form.is_valid():
        raise Refusal("Choose what to send, an area from the list, and a pilot of at least 1 or none.")
    if "selection" in request.POST and not selected:
        raise Refusal("Tick at least one researcher first.")
    choice = form.cleaned_data
    plan = plan_mail(study, choice["kind"], Audience(choice["area"], selected, choice["pilot"]))
    if request.POST.get("confirmed") == plan.fingerprint:
        queued = queue_mail(plan, request.user, exported_too="exported_too" in request.POST)
        campaigns.wake_sender()
        messages.success(request, f"{plan.kind.capitalize()}s put in the outbox: {queued:,}.")
        return redirect("mail", study.slug)
    context = {
        "study": study,
        "plan": plan,
        "left_out": dict(plan.left_out),
        "letter": preview_letter(plan),
        "form": form,
        "selected": selected,
        "changed": "confirmed" in request.POST,
        "can_mail": bool(settings.EMAIL_HOST),
    }
    return render(request, "console/mail_confirm.html", context)


@require_POST
@study_view
def control(request: HttpRequest, study: Study) -> HttpResponse:
    if "pause" in request.POST:
        campaigns.pause(study, request.user)
    elif "resume" in request.POST:
        campaigns.resume(study, request.user)
    elif "allow" in request.POST:
        campaigns.release_hold(study, request.user)
    elif "cancel" in request.POST:
        messages.success(request, f"Messages cancelled: {campaigns.cancel_waiting(study, request.user):,}.")
    elif "again" in request.POST:
        chosen = Message.objects.of(study)
        if request.POST["again"] == "unknown":
            chosen = chosen.filter(state=Message.State.UNKNOWN)
        else:
            chosen = chosen.filter(
                id__in=[key for key in request.POST.getlist("message") if key.isdecimal() and len(key) < 18]
            )
        messages.success(request, f"Messages put in the outbox again: {queue_again(study, chosen, request.user):,}.")
    campaigns.wake_sender()
    return redirect("mail", study.slug)
