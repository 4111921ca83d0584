import io
from datetime import date, timedelta

import pytest
from django.db.models import F

from expertise.errors import Refusal
from expertise.models.records import Researcher
from judging.funnel import funnel
from judging.mail.audience import Audience, plan_mail
from judging.mail.campaigns import cancel_waiting
from judging.mail.delivery import deliver
from judging.mail.queueing import queue_mail
from judging.models.mail import Message
from judging.models.pools import Pool
from tests.invitees import TAGS, Tab, add_invitee, exported

EVERYONE = {"ana@example.org": 1, "bo@example.org": 1, "cy@example.org": 1}


def days_pass(days):
    Message.objects.update(sent_at=F("sent_at") - timedelta(days=days))


def test_everyone_gets_their_own_link_once(smtp, study, people, command):
    assert "Sent now: 3." in command("invite", "--yes")
    assert "3 (Dr ana, Dr bo, Dr cy). They have been invited already" in command("invite", "--yes")
    assert smtp.counts == EVERYONE
    assert smtp.link_for("bo@example.org") == f"http://127.0.0.1:8000{people['bo'].path}"
    assert (Pool.objects.filter(frozen_at=None).count(), funnel(study)["invited"]) == (0, 3)
    assert study.events.get().action == "queued invitations: 3"


def test_without_a_yes_nothing_is_sent_or_frozen(smtp, people, command, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    with pytest.raises(Refusal, match="Nothing was done"):
        command("invite")
    said = capsys.readouterr().err
    assert "Dear Dr ana" in said
    assert people["ana"].token not in said
    assert (smtp.received, Message.objects.count(), Pool.objects.exclude(frozen_at=None).count()) == ([], 0, 0)


def test_with_no_mail_server_nothing_counts_as_sent(study, people, command):
    with pytest.raises(Refusal, match="PERITO_EMAIL_URL"):
        command("invite", "--yes")
    assert (Message.objects.count(), funnel(study)["invited"]) == (0, 0)


def test_dead_links_go_only_to_reserved_domains(smtp, study, command, settings):
    for key, address in [("a", "a@physics.example.org"), ("b", "b@university.edu"), ("c", "c@notexample.org")]:
        add_invitee(study, key, email=address)
    said = command("invite", "--yes")
    assert "2 (Dr b, Dr c). They have a real address, and links to this machine alone would be dead" in said
    assert list(smtp.counts) == ["a@physics.example.org"]
    settings.BASE_URL = "https://perito.example.org"
    command("invite", "--yes")
    assert smtp.link_for("b@university.edu").startswith("https://perito.example.org/r/")


def test_everyone_left_out_has_a_stated_cause(smtp, study, people, command):
    add_invitee(study, "twin", email="ANA@example.org")
    add_invitee(study, "blank", email="")
    add_invitee(study, "odd", email="a b@example.org")
    Researcher.objects.create(study=study, key="new", name="Dr new", email="new@example.org")
    said = command("invite", "--yes") + command("invite", "--yes")
    for cause in [
        "(Dr twin). They share an address with someone else",
        "(Dr blank). They have no e-mail address",
        "(Dr new). They have no pool",
    ]:
        assert said.count(cause) == 2
    assert "(Dr odd). They have an address that cannot be mailed" in said
    assert smtp.counts == EVERYONE


def test_an_area_a_selection_and_a_pilot(smtp, study, people, command):
    command("invite", "--yes", "--area", "sea")
    assert list(smtp.counts) == ["cy@example.org"]
    command("invite", "--yes", "--researcher", "bo", "--researcher", "cy")
    assert smtp.counts == {"cy@example.org": 1, "bo@example.org": 1}
    for number in range(20):
        add_invitee(study, f"r{number}")
    drawn = [recipient.email for recipient in plan_mail(study, "invitation", Audience(pilot=5)).recipients]
    command("invite", "--yes", "--pilot", "5")
    assert list(smtp.counts)[2:] == drawn != [f"r{number}@example.org" for number in range(5)]
    with pytest.raises(Refusal, match="has the id “nobody”"):
        command("invite", "--yes", "--researcher", "nobody")


def test_exported_links_take_a_separate_confirmation(smtp, study, people, command):
    exported(study, "links", researcher="ana")
    assert "--include-exported" in command("invite", "--yes")
    assert "ana@example.org" not in smtp.counts
    command("invite", "--yes", "--include-exported")
    assert smtp.counts == EVERYONE


def test_a_cancelled_invitation_does_not_waive_that_confirmation(smtp, study, people, command):
    queue_mail(plan_mail(study, "invitation", Audience()), "test")
    cancel_waiting(study, "test")
    exported(study, "links", researcher="ana")
    command("invite", "--yes")
    assert smtp.counts == {"bo@example.org": 1, "cy@example.org": 1}


def test_two_admins_who_send_the_same_plan_send_it_once(smtp, study, people):
    first, second = (plan_mail(study, "invitation", Audience()) for _ in range(2))
    assert queue_mail(first, "one") == 3
    deliver()
    assert queue_mail(second, "other") == 0
    deliver()
    assert smtp.counts == EVERYONE


def test_reminders_keep_their_gap_and_count_and_spare_those_who_finished(smtp, client, study, people, command):
    command("invite", "--yes", "--area", "Soil")
    Tab(client, people["ana"]).submit("finish", dict.fromkeys(TAGS, 3))
    totals = []
    for days in [6, 1, 6, 1, 30]:
        days_pass(days)
        command("remind", "--yes")
        totals.append(smtp.counts["bo@example.org"])
    assert totals == [1, 2, 2, 3, 3]
    assert (smtp.counts["ana@example.org"], smtp.counts["cy@example.org"]) == (1, 0)
    assert smtp.mail_to("bo@example.org")[1]["Subject"].startswith("Reminder")


def test_a_closed_study_sends_nothing_even_from_its_outbox(smtp, study, people, command):
    queue_mail(plan_mail(study, "invitation", Audience()), "test")
    study.closes_on = date(2020, 1, 1)
    study.save()
    deliver()
    with pytest.raises(Refusal, match="closed on 2020-01-01"):
        command("invite", "--yes")
    assert (smtp.received, set(Message.objects.values_list("state", flat=True))) == ([], {"cancelled"})
