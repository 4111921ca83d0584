"""Pausing, resuming and holding a study's mail."""

from django.conf import settings
from django.db import transaction
from django.db.models import Count
from django.db.models.functions import Now

from expertise.jobs.planning import send_task
from expertise.models.installation import Use
from expertise.models.studies import Study
from expertise.studies import log_event
from judging.mail.pace import SERVER_REST, limit_reached
from judging.models.mail import Campaign, Message


def pause(study: Study, by: object) -> None:
    Campaign.objects.filter(id=Campaign.of(study).id).update(paused=True, fault="")
    log_event(study, by, "paused the mail")


@transaction.atomic
def resume(study: Study, by: object = None) -> None:
    """Whatever waits, also for a retry, is due at once. A hold stays."""
    Campaign.objects.filter(id=Campaign.of(study).id).update(paused=False, fault="")
    Message.objects.of(study).waiting().filter(not_before__gt=Now()).update(not_before=Now())
    Use.objects.filter(key=SERVER_REST).delete()
    if by:
        log_event(study, by, "resumed the mail")


def cancel_waiting(study: Study, by: object) -> int:
    count = Message.objects.of(study).waiting().update(state=Message.State.CANCELLED, detail="An admin cancelled it.")
    log_event(study, by, f"cancelled waiting messages: {count:,}")
    return count


def hold_all_mail() -> None:
    """A restored outbox does not know what was sent after its backup was taken."""
    for study in Study.objects.all():
        Campaign.objects.filter(id=Campaign.of(study).id).update(held=True)
    Message.objects.waiting().update(
        state=Message.State.UNKNOWN, detail="It was waiting when the backup was taken, and may have been sent since."
    )


def release_hold(study: Study, by: object) -> None:
    Campaign.objects.filter(study=study).update(held=False)
    log_event(study, by, "allowed mail after a restore")


def wake_sender() -> None:
    transaction.on_commit(lambda: send_task("judging.tasks.send_mail"))


def outbox_counts(study: Study) -> dict[str, int]:
    found = dict(Message.objects.of(study).values_list("state").annotate(Count("id")))
    return {state: found.get(state, 0) for state in Message.State.values}


def why_waiting(study: Study) -> str:
    """A sentence on what holds the study's mail back; empty if nothing does."""
    campaign = Campaign.of(study)
    if campaign.held:
        return "Mail is held, because this study was restored from a backup."
    if campaign.paused:
        return (
            f"Sending is paused, and no address is blamed. The cause: {campaign.fault}"
            if campaign.fault
            else "Sending is paused."
        )
    waiting = Message.objects.of(study).waiting()
    if not waiting.exists():
        return ""
    if not settings.EMAIL_HOST:
        return "No mail server is set."
    if campaign.fault:
        return f"The mail server takes no mail just now, and will be tried again. {campaign.fault}"
    if limit := limit_reached():
        return f"The rest waits, because {limit}."
    due = waiting.filter(not_before__lte=Now()).exists()
    return "" if due else "The mail server put the rest off, and will be asked again."
