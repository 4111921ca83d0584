import pytest

from judging.mail.delivery import deliver
from judging.models.mail import Message
from tests.invitees import add_invitee, exported, parse

MAIL = "/studies/soil/mail/"
TEXT = f"{MAIL}texts/invitation/en/"


@pytest.fixture(autouse=True)
def people(study):
    return [add_invitee(study, key) for key in "abcd"]


def confirmation(console, **fields):
    fields = {"kind": "invitation", **fields}
    return fields | {"confirmed": parse(console.post(f"{MAIL}send/", fields)).select_one("[name=confirmed]")["value"]}


def test_a_double_click_sends_one_pilot(smtp, console):
    confirmed = confirmation(console, pilot=2)
    assert not Message.objects.exists()
    console.post(f"{MAIL}send/", confirmed)
    assert "The list has changed" in console.post(f"{MAIL}send/", confirmed).text
    deliver()
    assert len(smtp.received) == 2


def test_an_empty_selection_is_not_everyone(smtp, console):
    assert (
        "Tick at least one" in console.post(f"{MAIL}send/", {"kind": "invitation", "selection": "1"}, follow=True).text
    )
    console.post(f"{MAIL}send/", confirmation(console, selection="1", researcher=["b", "d"]))
    deliver()
    assert list(smtp.counts) == ["b@example.org", "d@example.org"]


def test_exported_links_need_their_own_tick(smtp, console, study):
    exported(study, "links", researcher="a")
    console.post(f"{MAIL}send/", confirmation(console))
    assert Message.objects.count() == 3
    console.post(f"{MAIL}send/", confirmation(console, exported_too="1"))
    assert Message.objects.count() == 4


def test_pausing_and_cancelling(smtp, console):
    console.post(f"{MAIL}send/", confirmation(console))
    assert "Sending is paused" in console.post(f"{MAIL}control/", {"pause": "1"}, follow=True).text
    deliver()
    console.post(f"{MAIL}control/", {"cancel": "1"})
    assert smtp.received == []
    console.post(f"{MAIL}send/", confirmation(console))
    deliver()
    assert set(smtp.counts.values()) == {1}


def test_an_edited_text_is_previewed_tested_and_sent(smtp, console, people):
    console.post(TEXT, {"save": "1", "subject": "Hello {name}", "body": "Go to {link} now."})
    assert "Go to http://127.0.0.1:8000/r/sample/ now." in parse(console.get(TEXT)).select_one(".letter").text
    console.post(TEXT, {"test": "1", "address": "me@university.edu"})
    assert (smtp.mail_to("me@university.edu")[0]["Subject"], Message.objects.count()) == ("[Test] Hello Ada Example", 0)
    console.post(f"{MAIL}send/", confirmation(console))
    deliver()
    assert smtp.mail_to("a@example.org")[0]["Subject"] == "Hello Dr a"


@pytest.mark.parametrize(
    ("subject", "body", "message"),
    [
        ("Hi", "No link", "The text needs {link}"),
        ("Hi", "{link} {name.__class__}", "{name.__class__} is not a placeholder"),
        ("Hi", "{link} {{name}}", "A brace stands alone"),
        ("{link}", "{link}", "Keep {link} out of the subject"),
    ],
)
def test_a_text_that_would_misfire_is_refused(console, study, subject, body, message):
    assert message in parse(console.post(TEXT, {"save": "1", "subject": subject, "body": body})).text
    assert not study.mail_texts.exists()


def test_an_admin_can_mail_one_link_but_not_twice_by_accident(smtp, console, people):
    for _ in range(2):
        console.post(f"/studies/soil/researchers/{people[0].researcher_id}/link/", {"mail": "1"})
        deliver()
    assert smtp.counts == {"a@example.org": 1}
