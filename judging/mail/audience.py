"""Who would get an invitation or a reminder now, and why each of the others would not."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from expertise.errors import Refusal
from expertise.models.studies import Study
from judging.mail.addresses import links_are_local, unmailable
from judging.mail.opting_out import apply_opt_outs
from judging.models.mail import Campaign, Message
from judging.models.pools import Pool

Kind, State = Message.Kind, Message.State


class Audience(NamedTuple):
    """Everyone, unless narrowed."""

    area: str = ""
    researchers: Sequence[str] = ()
    pilot: int | None = None


class Recipient(NamedTuple):
    key: str
    name: str
    email: str
    invitation: int
    round: int
    number: int


class Earlier(NamedTuple):
    round: int
    kind: str
    state: str
    address: str
    sent_at: datetime | None


@dataclass
class Plan:
    study: Study
    kind: str
    recipients: list[Recipient] = field(default_factory=list)
    # Their links were exported, so they may have been mailed by other means.
    exported: list[Recipient] = field(default_factory=list)
    # A cause that follows “they”, and their names.
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def fingerprint(self) -> str:
        """Ties a confirmation to the people that it was given for."""
        return hashlib.sha256(repr((self.kind, self.recipients, self.exported)).encode()).hexdigest()[:16]


def plan_mail(study: Study, kind: str, audience: Audience) -> Plan:
    if study.closed:
        raise Refusal(f"This study closed on {study.closes_on}. Move its closing date before you send mail.")
    if not Pool.objects.of(study).exists():
        raise Refusal("There are no pools yet, so there is nothing to invite anyone to. Generate them first.")
    chosen = _choose(study, audience)
    apply_opt_outs(study)
    plan, campaign, local = Plan(study, kind), Campaign.of(study), links_are_local()
    pools = Pool.objects.of(study).order_by("round").values_list("researcher", "round", "finished_at", "exported_at")
    latest = {row[0]: row[1:] for row in pools}
    history, owners = _history(study)
    choices = ("invitation", "invitation__revoked", "invitation__opted_out")
    people = study.researchers.order_by("id").values_list("id", "key", "name", "email", *choices)
    for person, key, name, email, invitation, revoked, opted_out in people:
        if person not in chosen:
            continue
        round_, finished, exported = latest.get(person, (0, None, None))
        earlier = history[invitation]
        cause = (
            (not round_ and "have no pool")
            or (finished and "have finished")
            or (opted_out and "have opted out")
            or (revoked and "have a revoked link")
            or _already(kind, campaign, [each for each in earlier if each.round == round_])
            or _trouble(earlier, email)
            or unmailable(email, local)
            or (owners.setdefault(email.lower(), invitation) != invitation and "share an address with someone else")
        )
        if cause:
            plan.left_out[cause].append(name)
        else:
            twice = exported and kind == Kind.INVITATION
            recipient = Recipient(key, name, email, invitation, round_, len(earlier) + 1)
            (plan.exported if twice else plan.recipients).append(recipient)
    if audience.pilot:
        _draw_pilot(plan, audience.pilot)
    return plan


def _choose(study: Study, audience: Audience) -> set[int]:
    people = study.researchers.all()
    if audience.area:
        people = people.filter(area__iexact=audience.area)
        if not people.exists():
            raise Refusal(f"Nobody in this study is in the area “{audience.area}”.")
    if audience.researchers:
        people = people.filter(key__in=audience.researchers)
        if missing := set(audience.researchers).difference(people.values_list("key", flat=True)):
            raise Refusal(f"Nobody in this {'area' if audience.area else 'study'} has the id “{min(missing)}”.")
    return set(people.values_list("id", flat=True))


def _history(study: Study) -> tuple[dict[int, list[Earlier]], dict[str, int]]:
    """Each invitation's messages, and the invitation that each address is taken by."""
    history = defaultdict(list)
    owners: dict[str, int] = {}
    rows = (
        Message.objects.of(study)
        .order_by("id")
        .values_list("invitation", "invitation__researcher__email", *Earlier._fields)
    )
    for invitation, email, *rest in rows:
        history[invitation].append(message := Earlier(*rest))
        if message.state in (State.QUEUED, *Message.MAY_HAVE_ARRIVED):
            owners.setdefault(email.lower(), invitation)
    return history, owners


def _already(kind: str, campaign: Campaign, this_round: list[Earlier]) -> str:
    arrived = [each for each in this_round if each.state in Message.MAY_HAVE_ARRIVED]
    invited = [each.state for each in arrived if each.kind == Kind.INVITATION]
    if kind == Kind.INVITATION:
        if State.UNKNOWN in invited:
            return "may have been invited: the outcome of their mail is unknown"
        return "have been invited already" if invited else ""
    if not invited:
        return "have not been mailed an invitation"
    if sum(each.kind == Kind.REMINDER for each in arrived) >= campaign.max_reminders:
        return f"have had all their reminders ({campaign.max_reminders})"
    recently = timezone.now() - timedelta(days=campaign.reminder_gap_days)
    if any(each.sent_at and each.sent_at > recently for each in arrived):
        return f"were mailed less than {campaign.reminder_gap_days} days ago"
    return ""


def _trouble(earlier: list[Earlier], email: str) -> str:
    if any(each.state in (State.QUEUED, State.SENDING) for each in earlier):
        return "have mail waiting in the outbox"
    if any(each.state == State.BOUNCED and each.address == email for each in earlier):
        return "have an address that bounced"
    return ""


def _draw_pilot(plan: Plan, size: int) -> None:
    """The study's seed fixes the draw, so the preview and the sending pick the same people."""

    def lot(recipient: Recipient) -> bytes:
        return hashlib.sha256(f"{plan.study.seed} {recipient.key}".encode()).digest()

    ordered = sorted(plan.recipients, key=lot) + sorted(plan.exported, key=lot)
    drawn = set(ordered[:size])
    if ordered[size:]:
        plan.left_out["are not in this pilot"] = [recipient.name for recipient in ordered[size:]]
    plan.recipients = [recipient for recipient in plan.recipients if recipient in drawn]
    plan.exported = [recipient for recipient in plan.exported if recipient in drawn]
