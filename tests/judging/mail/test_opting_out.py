import pytest
from django.test import Client

from expertise.models.studies import Study
from judging.deleting import delete_study
from judging.funnel import funnel
from judging.mail.audience import Audience, plan_mail
from judging.mail.delivery import deliver
from judging.mail.queueing import queue_mail
from judging.models.mail import Message, OptOut
from tests.invitees import add_invitee, exported, rows_of

ONE_CLICK = {"List-Unsubscribe": "One-Click"}


@pytest.mark.parametrize("encoded", [True, False])
def test_one_click_stops_even_the_mail_that_waits(smtp, study, people, encoded):
    queue_mail(plan_mail(study, "invitation", Audience()), "test")
    body = ("List-Unsubscribe=One-Click", "application/x-www-form-urlencoded") if encoded else (ONE_CLICK,)
    assert Client(enforce_csrf_checks=True).post(people["bo"].unsubscribe_path, *body).status_code == 200
    deliver()
    assert (list(smtp.counts), funnel(study)["opted_out"]) == (["ana@example.org", "cy@example.org"], 1)
    assert [row["researcher"] for row in rows_of(exported(study, "links"))] == ["ana", "cy"]


def test_an_opt_out_holds_in_every_study_as_a_hash_alone(smtp, client, study, command):
    first = Study.objects.create(slug="first")
    client.post(add_invitee(first, "bo").unsubscribe_path, ONE_CLICK)
    delete_study(first, "test")
    assert "bo" not in OptOut.objects.get().digest
    again = add_invitee(study, "b2", email="Bo@Example.org")
    assert "1 (Dr b2). They have opted out" in command("invite", "--yes")
    assert smtp.received == []

    client.post(again.unsubscribe_path, {"undo": "1"})
    command("invite", "--yes")
    assert len(smtp.received) == 1


def test_a_lost_link_tells_nobody_who_is_in_the_study(smtp, client, study, people, command):
    command("invite", "--yes", "--area", "Soil")
    Study.objects.update(closes_on="2020-01-01")
    asked = ["ANA@example.org", "ana@example.org", "cy@example.org", "nobody@example.org"]
    pages = set()
    for address in asked:
        reply = client.post("/lost-link/", {"email": address})
        pages.add((reply.status_code, reply.text))
        deliver()
    assert len(pages) == 1
    assert smtp.counts == {"ana@example.org": 2, "bo@example.org": 1}
    assert smtp.link_for("ana@example.org").endswith(people["ana"].path)


def test_one_client_cannot_ask_for_many_links(smtp, client, study):
    codes = [client.post("/lost-link/", {"email": f"r{number}@example.org"}).status_code for number in range(22)]
    assert (codes, Message.objects.count()) == ([200] * 20 + [429] * 2, 0)
