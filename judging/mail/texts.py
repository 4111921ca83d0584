"""What a mail says. A placeholder is a plain name in braces, filled once: nothing in a text is ever run."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from django.utils import translation
from django.utils.translation import gettext as _

from expertise.models.studies import Study
from judging.models.mail import Message

PLACEHOLDERS = {
    "name": "the researcher's name",
    "link": "their personal link",
    "study": "the study's title",
    "organiser": "who runs the study",
    "minutes": "how long it takes",
    "closing": "a sentence with the closing date, or nothing",
}
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


class Text(NamedTuple):
    subject: str
    body: str


def built_in_text(kind: str, language: str) -> Text:
    with translation.override(language):
        if kind == Message.Kind.INVITATION:
            subject = _("Which topics describe your work?")
            opening = _(
                "We drew short tags from your publications, and only you can say which of them describe your work. "
                "Would you rate them? It takes about {minutes} minutes, also on a phone, "
                "and you get your profile to keep."
            )
        elif kind == Message.Kind.REMINDER:
            subject = _("Reminder: which topics describe your work?")
            opening = _(
                "We recently invited you to rate the tags that we drew from your publications. "
                "It takes about {minutes} minutes, and any ratings that you have already given are saved."
            )
        else:
            subject = _("Your link for {study}")
            opening = _("As requested, here is your link for rating the tags that we drew from your publications.")
        personal = _("The link is yours alone and needs no account, so please do not forward it. {closing}")
        return Text(
            subject, "\n\n".join([_("Dear {name},"), opening, "{link}", personal, _("Thank you,") + "\n{organiser}"])
        )


def text_for(study: Study, kind: str, language: str) -> Text:
    own = study.mail_texts.filter(kind=kind, language=language).values_list("subject", "body").first()
    return Text(*own) if own else built_in_text(kind, language)


def fill(text: str, values: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)
