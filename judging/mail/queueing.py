"""Putting mail into the outbox. The database's constraints drop whatever would be a repeat."""

from datetime import UTC, datetime

from django.db import transaction
from django.db.models import QuerySet

from expertise.errors import Refusal
from expertise.limits import take
from expertise.models.studies import Study
from expertise.studies import log_event
from expertise.withdrawing import keyed_hasher
from judging.mail.addresses import require_mail_server
from judging.mail.audience import Plan
from judging.mail.campaigns import resume, wake_sender
from judging.models.invitations import Invitation
from judging.models.mail import Campaign, Message
from judging.models.pools import Pool

LOST_LINKS = [("hour", 1, 3600), ("day", 3, 24 * 3600)]
FIRST_IN_LINE = datetime(2000, 1, 1, tzinfo=UTC)
HELD = (
    "This study was restored from a backup, and its outbox does not know what was sent after that was taken. "
    "Allow mail again on its Mail page, or with --after-restore."
)


@transaction.atomic
def queue_mail(plan: Plan, by: object, *, exported_too: bool = False) -> int:
    """Also takes up whatever was waiting. A plan that someone else carried out meanwhile adds nothing."""
    require_mail_server()
    if Campaign.of(plan.study).held:
        raise Refusal(HELD)
    recipients = plan.recipients + (plan.exported if exported_too else [])
    before = Message.objects.of(plan.study).count()
    Message.objects.bulk_create(
        [Message(invitation_id=to.invitation, round=to.round, kind=plan.kind, number=to.number) for to in recipients],
        batch_size=2000,
        ignore_conflicts=True,
    )
    queued = Message.objects.of(plan.study).count() - before
    resume(plan.study)
    log_event(plan.study, by, f"queued {plan.kind}s: {queued:,}")
    return queued


@transaction.atomic
def queue_again(study: Study, messages: QuerySet[Message], by: object) -> int:
    """Only an admin can decide that a mail whose outcome is unknown, or that bounced, is tried again."""
    count = 0
    doubtful = messages.filter(state__in=[Message.State.UNKNOWN, Message.State.BOUNCED])
    for message in doubtful.select_related("invitation").order_by("id").select_for_update(of=["self"]):
        if not message.invitation.messages.filter(number__gt=message.number).exclude(state="cancelled").exists():
            detail = f"An admin had it sent again. Before that: {message.detail}"
            Message.objects.filter(id=message.id).update(state=Message.State.CANCELLED, detail=detail)
            _queue_one(message.invitation, message.kind, message.round)
            count += 1
    log_event(study, by, f"had mail sent again: {count:,}")
    return count


def mail_link(invitation: Invitation, by: object) -> None:
    """A second click finds the first one's mail, waiting or just sent, and adds none."""
    require_mail_server()
    if take(f"link of {invitation.id} {keyed_hasher()('token', invitation.token)}", 1, 600):
        raise Refusal("This link was mailed in the last ten minutes, so it was not mailed again.")
    _queue_link(invitation)
    log_event(invitation.researcher.study, by, "mailed one researcher's link")


def queue_lost_links(address: str) -> None:
    """Only a link that has been given out before is sent again."""
    digest = keyed_hasher()("email", address)
    if any(take(f"lost link a {name} {digest}", limit, seconds) for name, limit, seconds in LOST_LINKS):
        return
    given = Pool.objects.filter(frozen_at__isnull=False).values("researcher")
    theirs = Invitation.objects.filter(researcher__email__iexact=address, researcher__in=given)
    for invitation in theirs.filter(revoked=False, opted_out=False):
        _queue_link(invitation)


def _queue_link(invitation: Invitation) -> None:
    if pool := Pool.objects.open_to(invitation.researcher_id):
        _queue_one(invitation, Message.Kind.LINK, pool.round)


def _queue_one(invitation: Invitation, kind: str, round_: int) -> None:
    Campaign.of(invitation.researcher.study)
    number = invitation.messages.count() + 1
    message = Message(invitation=invitation, round=round_, kind=kind, number=number, not_before=FIRST_IN_LINE)
    Message.objects.bulk_create([message], ignore_conflicts=True)
    wake_sender()
