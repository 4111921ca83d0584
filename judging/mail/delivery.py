"""Emptying the outbox. A row is committed as “sending” before its mail goes, so no failure can send it twice."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from expertise.errors import Refusal
from expertise.locks import locked
from expertise.models.studies import Study
from expertise.studies import log_event
from judging.mail import pace
from judging.mail.addresses import links_are_local, mailbox, require_mail_server, sender, unmailable
from judging.mail.letters import encode, letter_for, sample_letter
from judging.mail.opting_out import has_opted_out
from judging.mail.smtp import MailServer, Outcome, Verdict
from judging.models.invitations import Invitation
from judging.models.mail import Campaign, Message
from judging.pooling import freeze_pools

State = Message.State
TRIES_TO_CONNECT = 5
PATIENCE = timedelta(days=5)


def deliver(*, wait: bool = False, seconds: float = math.inf, step: Callable[[], object] = lambda: None) -> bool:
    """Sends what is due and allowed, one sender at a time. True if it stopped only because its time was up."""
    if not settings.EMAIL_HOST:
        return False
    with locked("mail", wait=wait) as alone, closing(MailServer()) as server:
        if not alone:
            return False
        # Only the holder of the lock sends, so these are a dead sender's.
        Message.objects.filter(state=State.SENDING).update(
            state=State.UNKNOWN, detail="Perito was stopped while the server was taking this mail."
        )
        end, failures, allowed = time.monotonic() + seconds, 0, 0
        while (message := _next_due()) and (allowed := allowed or pace.allowance()) > 0:
            if time.monotonic() > end:
                return True
            allowed -= 1
            outcome = _send(server, message)
            _record(message, outcome)
            step()
            # A server that cuts every mail short would otherwise leave the whole outbox unknown within seconds.
            failures = failures + 1 if outcome.verdict in (Verdict.UNREACHABLE, Verdict.UNKNOWN) else 0
            if failures == TRIES_TO_CONNECT:
                stop = outcome.verdict is Verdict.UNKNOWN or F("paused")
                _campaign(message).update(fault=outcome.detail, paused=stop)
                pace.let_server_rest()
                break
        return False


def send_test(study: Study, kind: str, language: str, address: str, by: object) -> None:
    require_mail_server()
    if unmailable(address, local_links=False):
        raise Refusal(f"“{address}” cannot be mailed.")
    if limit := pace.limit_reached():
        raise Refusal(f"The test was not sent: {limit}.")
    letter, to = sample_letter(study, kind, language), mailbox("", address)
    content = encode(letter._replace(subject=f"[Test] {letter.subject}"), study, to)
    pace.count_mail()
    with closing(MailServer()) as server:
        outcome = server.send(sender().addr_spec, to.addr_spec, content, lambda: True)
    if outcome.verdict is not Verdict.SENT:
        raise Refusal(f"The test was not sent. {outcome.detail}")
    log_event(study, by, "sent a test mail")


def _next_due() -> Message | None:
    running = Campaign.objects.filter(paused=False, held=False).values("study")
    due = Message.objects.waiting().filter(not_before__lte=Now(), invitation__researcher__study__in=running)
    return due.select_related("invitation__researcher__study").order_by("not_before", "id").first()


def _obstacle(message: Message) -> str:
    """Much may have changed since the message was queued."""
    invitation, person = message.invitation, message.invitation.researcher
    finished = person.pools.filter(round=message.round).values_list("finished_at", flat=True)[:1]
    if person.study.closed and message.kind != Message.Kind.LINK:  # They still need their link to withdraw.
        return "The study has closed."
    if invitation.revoked:
        return "The link was revoked."
    if has_opted_out(invitation):
        return "They opted out."
    if not finished:
        return "They have no pool."
    if finished[0] and message.kind != Message.Kind.LINK:
        return "They have finished."
    cause = unmailable(person.email, links_are_local())
    return cause and f"They {cause}."


def _send(server: MailServer, message: Message) -> Outcome:
    if obstacle := _obstacle(message):
        return Outcome(Verdict.DROPPED, obstacle)
    try:
        author = sender()
    except Refusal as refusal:
        return Outcome(Verdict.BLOCKED, str(refusal))
    person = message.invitation.researcher
    to = mailbox(person.name, person.email)
    content = encode(letter_for(message.invitation, message.kind), person.study, to)
    return server.send(author.addr_spec, to.addr_spec, content, lambda: _claim(message))


@transaction.atomic
def _claim(message: Message) -> bool:
    freeze_pools(Invitation.objects.filter(id=message.invitation_id), up_to_round=message.round)
    waiting = Message.objects.waiting().filter(id=message.id)
    if claimed := waiting.update(state=State.SENDING, address=message.invitation.researcher.email, sent_at=Now()):
        pace.count_mail()
    return bool(claimed)


@transaction.atomic
def _record(message: Message, outcome: Outcome) -> None:
    verdict, now = outcome.verdict, timezone.now()
    if verdict is Verdict.DEFERRED and now - message.queued_at > PATIENCE and message.attempts > 10:
        verdict = Verdict.BOUNCED
    pause = timedelta(minutes=min(5 * 2**message.attempts, 360))
    changes: dict[Verdict, dict[str, Any]] = {
        Verdict.SENT: {"state": State.SENT},
        Verdict.UNKNOWN: {"state": State.UNKNOWN},
        Verdict.BOUNCED: {"state": State.BOUNCED, "address": message.invitation.researcher.email, "sent_at": None},
        Verdict.DROPPED: {"state": State.CANCELLED},
        Verdict.DEFERRED: {
            "state": State.QUEUED,
            "sent_at": None,
            "not_before": now + pause,
            "attempts": F("attempts") + 1,
        },
    }
    # It goes to the back, so that one mail that the server will not have cannot block the rest for ever.
    untried = {"state": State.QUEUED, "sent_at": None, "not_before": Now()}
    ours = Message.objects.filter(id=message.id, state__in=[State.QUEUED, State.SENDING])
    ours.update(**changes.get(verdict, untried), detail=outcome.detail)
    if verdict is Verdict.BLOCKED:
        _campaign(message).update(paused=True, fault=outcome.detail)
    elif verdict is Verdict.SENT:
        _campaign(message).exclude(fault="").update(fault="")


def _campaign(message: Message) -> QuerySet[Campaign]:
    return Campaign.objects.filter(study=message.invitation.researcher.study_id)
