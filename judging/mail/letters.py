"""One person's mail, in plain text and HTML."""

import re
from email import policy
from email.header import Header
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formataddr, formatdate, make_msgid
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils import formats, translation
from django.utils.translation import gettext as _

from expertise.models.studies import Study
from expertise.studies import base_url
from judging.form.consenting import minutes_for
from judging.mail.addresses import mailbox, one_line, sender, unmailable
from judging.mail.audience import Plan
from judging.mail.texts import Text, fill, text_for
from judging.models.invitations import Invitation

# Folding would turn the long address in List-Unsubscribe into encoded words, which providers do not read.
POLICY = policy.SMTP.clone(refold_source="none", cte_type="7bit")


class Letter(NamedTuple):
    subject: str
    plain: str
    html: str
    language: str
    unsubscribe: str


def letter_for(invitation: Invitation, kind: str) -> Letter:
    study, site = invitation.researcher.study, base_url()
    language = invitation.spoken_language(study)
    links = (site + invitation.path, site + invitation.unsubscribe_path)
    return _write(study, text_for(study, kind, language), language, invitation.researcher.name, *links)


def sample_letter(study: Study, kind: str, language: str, name: str = "Ada Example") -> Letter:
    """For previews and tests. Its links are nobody's."""
    links = (f"{base_url()}/r/sample/", f"{base_url()}/unsubscribe/sample")
    return _write(study, text_for(study, kind, language), language, name, *links)


def preview_letter(plan: Plan) -> Letter | None:
    """As its first recipient would get it."""
    if not (everyone := plan.recipients + plan.exported):
        return None
    language = Invitation.objects.get(id=everyone[0].invitation).spoken_language(plan.study)
    return sample_letter(plan.study, plan.kind, language, everyone[0].name)


def _write(study: Study, text: Text, language: str, name: str, link: str, unsubscribe: str) -> Letter:
    with translation.override(language):
        day = formats.date_format(study.closes_on, "j F Y" if language == "en" else None) if study.closes_on else ""
        closing = day and _("The study closes on %(date)s.") % {"date": day if language == "en" else day.lower()}
        values = {
            "name": one_line(name),
            "link": link,
            "study": str(study),
            "organiser": study.organiser or str(study),
            "minutes": str(minutes_for(study.pool_size)),
            "closing": closing,
        }
        subject = one_line(fill(text.subject, values))
        paragraphs = [part.strip() for part in re.split(r"\n\s*\n", text.body.replace("\r\n", "\n"))]
        # Each paragraph is cut at its links, which the HTML part makes clickable.
        pieces = [[fill(piece, values) for piece in paragraph.split("{link}")] for paragraph in paragraphs]
        footer = _("To get no more mail from us:")
        plain = "\n\n".join([*(link.join(each).strip() for each in pieces), f"-- \n{footer}\n{unsubscribe}\n"])
        context = {"subject": subject, "paragraphs": pieces, "link": link, "unsubscribe": unsubscribe}
        return Letter(subject, plain, render_to_string("mail/letter.html", context), language, unsubscribe)


def encode(letter: Letter, study: Study, to: Address) -> bytes:
    author, message = sender(), EmailMessage(POLICY)
    message["Subject"] = letter.subject
    if not unmailable(study.contact, local_links=False):
        message["Reply-To"] = mailbox("", study.contact)
    plain_headers = {
        "From": _named(author),
        "To": _named(to),
        "Date": formatdate(usegmt=True),
        "Message-ID": make_msgid(domain=author.domain),
        "Content-Language": letter.language,
        "Auto-Submitted": "auto-generated",
        "List-Unsubscribe": f"<{letter.unsubscribe}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    message.set_content(letter.plain, cte="quoted-printable")
    message.add_alternative(letter.html, subtype="html", cte="quoted-printable")
    for name, value in plain_headers.items():
        message.set_raw(name, value)
    return message.as_bytes()


def _named(address: Address) -> str:
    """Some versions of Python drop the quotes when they fold a long name, and its commas then part addresses."""
    name = address.display_name
    if name.isascii():
        return formataddr((name, address.addr_spec))
    return f"{Header(name, 'utf-8').encode()} <{address.addr_spec}>"
