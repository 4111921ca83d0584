from datetime import date
from email import message_from_bytes, policy

import pytest
from bs4 import BeautifulSoup
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from judging.mail.addresses import mailbox
from judging.mail.letters import encode, sample_letter
from tests.invitees import add_invitee


@pytest.mark.parametrize(
    ("language", "subject", "closing"),
    [
        ("en", "Which topics describe your work?", "The study closes on 31 March 2099."),
        ("pt", "Quais temas descrevem o seu trabalho?", "O estudo se encerra em 31 de março de 2099."),
        ("es", "¿Qué temas describen su trabajo?", "El estudio termina el 31 de marzo de 2099."),
    ],
)
def test_a_mail_has_both_parts_in_the_researchers_language(smtp, study, command, settings, language, subject, closing):
    settings.BASE_URL = site = "https://a-rather-long-name.research-office.example.org"
    study.closes_on, study.contact = date(2099, 3, 31), "help@example.org"
    study.save()
    invitation = add_invitee(study, name="João, o Físico", language=language)
    command("invite", "--yes")
    (mail,) = smtp.mail_to("ana@example.org")
    assert (mail["Subject"], mail["Reply-To"]) == (subject, "help@example.org")
    assert mail["To"].addresses[0].display_name == "João, o Físico"
    html = BeautifulSoup(mail.get_body("html").get_content(), "html.parser")
    assert closing in mail.get_body("plain").get_content()
    assert closing in html.text
    assert [a["href"] for a in html.select("a")] == [site + invitation.path, site + invitation.unsubscribe_path]
    raw = smtp.received[0][1].decode("ascii")
    assert f"\r\nList-Unsubscribe: <{site}{invitation.unsubscribe_path}>\r\n" in raw
    assert "\r\nList-Unsubscribe-Post: List-Unsubscribe=One-Click\r\n" in raw


def test_a_name_is_never_a_placeholder_or_markup(study):
    study.mail_texts.create(kind="invitation", language="en", subject="For {name}", body="<i>{name}</i> at {link}.")
    letter = sample_letter(study, "invitation", "en", "{link} <b>{study}")
    assert letter.subject == "For {link} <b>{study}"
    assert letter.plain.startswith("<i>{link} <b>{study}</i> at http://127.0.0.1:8000/r/sample/.\n")
    assert BeautifulSoup(letter.html, "html.parser").select("i, b") == []


@settings(derandomize=True, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck))
@given(
    st.lists(
        st.sampled_from(
            ["\r\nBcc: x@example.org", "=?utf-8?q?a=0D=0ABcc:_x?=", '"', ",", "<x@y>", " ", "\u2028", "\\", "é" * 40]
        )
        | st.text(st.characters(codec="utf-8")),
        max_size=6,
    ).map("".join)
)
def test_any_name_stays_within_its_header(study, name):
    study.mail_texts.get_or_create(kind="invitation", language="en", subject="For {name}", body="{name} {link}")
    raw = encode(sample_letter(study, "invitation", "en", name), study, mailbox(name, "ana@example.org"))
    mail = message_from_bytes(raw, policy=policy.default)
    assert [address.addr_spec for address in mail["To"].addresses] == ["ana@example.org"]
    assert len(mail.keys()) == 11
    assert raw.isascii()
