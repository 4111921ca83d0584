"""Which addresses can be mailed, and from which."""

import re
from email.headerregistry import Address
from email.utils import parseaddr
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.encoding import punycode

from expertise.errors import Refusal
from expertise.hosts import is_loopback, is_reserved
from expertise.studies import base_url

DEAD_LINKS = (
    "have a real address, and links to this machine alone would be dead for them. Set PERITO_BASE_URL to the public "
    "address; until then only reserved domains such as example.org are mailed"
)


def links_are_local() -> bool:
    return is_loopback(urlsplit(base_url()).hostname or "")


def unmailable(address: str, local_links: bool) -> str:
    """Why not, in words that follow a number of people; empty if it can be mailed."""
    if not address:
        return "have no e-mail address"
    try:
        mailbox("", address)
    except ValueError:
        return "have an address that cannot be mailed"
    return DEAD_LINKS if local_links and not is_reserved(address.rpartition("@")[2]) else ""


def one_line(text: str) -> str:
    """For a header: no line breaks, and nothing that a mail program would decode as an encoded word."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split()).replace("=?", "= ?")


def mailbox(name: str, address: str) -> Address:
    user, _, domain = address.rpartition("@")
    try:
        validate_email(address)
    except ValidationError:
        raise ValueError(address) from None
    if not re.fullmatch(r"[\w.!#$%&'*+/=?^`{|}~-]+", user, re.ASCII) or "=?" in user:
        raise ValueError(address)
    return Address(one_line(name)[:150], user, punycode(domain))


def sender() -> Address:
    if not settings.DEFAULT_FROM_EMAIL and links_are_local():
        return Address("Perito", "perito", "localhost")
    try:
        return mailbox(*parseaddr(settings.DEFAULT_FROM_EMAIL))
    except ValueError:
        raise Refusal("Set PERITO_EMAIL_FROM to the sender, such as “Research Office <office@example.org>”.") from None


def require_mail_server() -> None:
    if not settings.EMAIL_HOST:
        raise Refusal(
            "No mail server is set, so nothing was sent. Set PERITO_EMAIL_URL, or export the links for a mail merge."
        )
    sender()
