from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from aiosmtpd.smtp import AuthResult
from django.db import connection
from django.db.models import F

from expertise.errors import Refusal
from expertise.models.installation import Use
from expertise.models.records import Researcher
from expertise.models.studies import Study
from judging.funnel import funnel
from judging.mail.audience import Audience, plan_mail
from judging.mail.campaigns import pause, resume
from judging.mail.delivery import deliver
from judging.mail.queueing import queue_again, queue_mail
from judging.mail.smtp import Verdict, classify
from judging.models.mail import Campaign, Message
from judging.models.pools import Pool
from judging.tasks import send_mail
from tests.invitees import add_invitee
from tests.mail_server import HANG_UP, MailServer
from tests.programs import free_port

EVERYONE = {"ana@example.org": 1, "bo@example.org": 1, "cy@example.org": 1}


def states():
    return list(Message.objects.order_by("id").values_list("state", flat=True))


def only_for_bo(reply):
    return lambda address: reply if address == "bo@example.org" else None


def queue(study):
    queue_mail(plan_mail(study, "invitation", Audience()), "test")


def test_a_refused_recipient_bounces_until_the_address_is_corrected(smtp, study, people, command):
    smtp.at_recipient = only_for_bo("550 5.1.1 User unknown")
    assert "Bounced: bo@example.org (550 5.1.1 User unknown)" in command("invite", "--yes")
    assert (states(), funnel(study)["bounced"]) == (["sent", "bounced", "sent"], 1)
    assert Pool.objects.get(frozen_at=None).researcher.key == "bo"
    assert "1 (Dr bo). They have an address that bounced" in command("invite", "--yes")
    Researcher.objects.filter(key="bo").update(email="bo@soil.example.org")
    command("invite", "--yes")
    assert (smtp.counts["bo@soil.example.org"], funnel(study)["bounced"]) == (1, 0)


@pytest.mark.parametrize("moment", ["at_sender", "at_recipient", "at_message"])
def test_a_spent_quota_pauses_the_campaign_and_blames_nobody(smtp, study, people, command, moment):
    setattr(smtp, moment, lambda address: "550 5.4.5 Daily sending quota exceeded" if smtp.received else None)
    with pytest.raises(Refusal, match=r"paused.*quota exceeded"):
        command("invite", "--yes")
    assert states() == ["sent", "queued", "queued"]
    setattr(smtp, moment, lambda address: None)
    deliver()
    assert len(smtp.received) == 1
    command("invite", "--yes")
    assert smtp.counts == EVERYONE


@pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
def test_a_failed_login_pauses_the_campaign(people, command, settings):
    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == b"right", handled=False)

    with MailServer(authenticator=check, auth_required=True, auth_require_tls=False) as smtp:
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", smtp.port
        settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "office", "wrong"
        with pytest.raises(Refusal, match=r"paused.*535"):
            command("invite", "--yes")
        assert states() == ["queued"] * 3
        settings.EMAIL_HOST_PASSWORD = "right"
        command("invite", "--yes")
        assert smtp.counts == EVERYONE


def test_a_server_that_is_down_loses_nobody(smtp, people, command, settings):
    settings.EMAIL_PORT = free_port()
    with pytest.raises(Refusal, match="Cannot reach"):
        command("invite", "--yes")
    assert (states(), Campaign.objects.get().paused) == (["queued"] * 3, False)
    settings.EMAIL_PORT = smtp.port
    command("invite", "--yes")
    assert smtp.counts == EVERYONE


def test_a_drop_before_the_message_is_tried_again_at_once(smtp, people, command):
    drops = iter([HANG_UP, None, HANG_UP, "421 Closing", None, None])
    smtp.at_recipient = lambda address: next(drops)
    command("invite", "--yes")
    assert (smtp.counts, states()) == (EVERYONE, ["sent"] * 3)


def test_a_drop_after_the_message_is_unknown_and_repeated_only_on_request(smtp, study, people, command):
    smtp.at_message = only_for_bo(HANG_UP)
    assert "Outcome unknown: bo@example.org" in command("invite", "--yes")
    smtp.at_message = lambda address: None
    command("invite", "--yes")
    assert (smtp.counts, states()) == (EVERYONE, ["sent", "unknown", "sent"])
    assert [queue_again(study, Message.objects.all(), "test") for _ in range(2)] == [1, 0]
    deliver()
    assert smtp.counts == EVERYONE | {"bo@example.org": 2}


def test_a_server_that_cuts_every_message_short_pauses_the_campaign(smtp, study):
    for number in range(9):
        add_invitee(study, f"r{number}")
    smtp.at_message = lambda address: HANG_UP
    queue(study)
    deliver()
    assert (states(), Campaign.objects.get().paused) == (["unknown"] * 5 + ["queued"] * 4, True)


def test_what_a_killed_sender_was_sending_is_unknown(smtp, study, people):
    queue(study)
    Message.objects.filter(invitation=people["ana"]).update(state="sending")
    deliver()
    assert (states(), list(smtp.counts)) == (["unknown", "sent", "sent"], ["bo@example.org", "cy@example.org"])


def test_greylisting_waits_and_holds_up_nobody_else(smtp, people, command):
    smtp.at_recipient = only_for_bo("451 4.7.1 Greylisted, try again later")
    command("invite", "--yes")
    smtp.at_recipient = lambda address: None
    deliver()
    assert states() == ["sent", "queued", "sent"]
    command("invite", "--yes")
    assert smtp.counts == EVERYONE


def test_the_limits_hold_across_studies_and_runs(smtp, study, people, command, settings):
    settings.EMAILS_PER_MINUTE, settings.EMAILS_PER_DAY = 2, 3
    other = Study.objects.create(slug="other")
    add_invitee(other, "di")
    assert "the limit of 2 a minute is reached" in command("invite", "--yes")
    queue(other)
    totals = []
    for wait in [timedelta(seconds=50), timedelta(seconds=15), timedelta(hours=23), timedelta(hours=2)]:
        Use.objects.update(expires_at=F("expires_at") - wait)
        deliver()
        totals.append(len(smtp.received))
    assert totals == [2, 3, 3, 4]


def test_pausing_stops_sending_and_resuming_carries_on(smtp, study, people):
    queue(study)
    deliver(step=lambda: pause(study, "test"))
    assert len(smtp.received) == 1
    resume(study)
    deliver()
    assert smtp.counts == EVERYONE


@pytest.mark.django_db(transaction=True)
def test_a_task_that_the_broker_repeats_sends_nothing_twice(smtp, study, people):
    def work(_):
        send_mail()
        connection.close()

    queue(study)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(8)))
    assert smtp.counts == EVERYONE


@pytest.mark.parametrize(
    ("refused", "reply", "verdict"),
    [
        ("recipient", "550 No such user here", Verdict.BOUNCED),
        ("recipient", "550 rejected", Verdict.BOUNCED),
        ("recipient", "550 <quota.limit@example.org> rejected", Verdict.BOUNCED),
        ("recipient", "550 5.1.10 RESOLVER.ADR.RecipientNotFound", Verdict.BOUNCED),
        ("recipient", "550 5.4.1 Recipient address rejected: Access denied", Verdict.BOUNCED),
        ("recipient", "552 5.2.2 Mailbox is over quota", Verdict.BOUNCED),
        ("message", "550 5.1.1 User unknown", Verdict.BOUNCED),
        ("recipient", "550 5.4.5 Daily user sending quota exceeded", Verdict.BLOCKED),
        ("recipient", "550 Daily limit reached", Verdict.BLOCKED),
        ("recipient", "554 5.7.1 Relay access denied", Verdict.BLOCKED),
        ("recipient", "553 5.1.8 Sender address rejected: domain does not exist", Verdict.BLOCKED),
        ("recipient", "530 Authentication required", Verdict.BLOCKED),
        ("message", "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", Verdict.BLOCKED),
        ("message", "550 5.7.515 Access denied", Verdict.BLOCKED),
        ("sender", "550 5.1.1 User unknown", Verdict.BLOCKED),
        ("recipient", "450 4.2.0 Greylisted", Verdict.DEFERRED),
        ("message", "451 Try again", Verdict.DEFERRED),
        ("recipient", "421 4.7.0 Try again later", Verdict.UNREACHABLE),
        ("message", "432 4.3.2 Concurrent connections limit exceeded", Verdict.UNREACHABLE),
    ],
)
def test_whose_fault_a_refusal_is(refused, reply, verdict):
    assert classify(int(reply[:3]), reply[4:].encode(), refused).verdict is verdict
