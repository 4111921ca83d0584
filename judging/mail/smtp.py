"""Talking to the mail server, and telling whose fault a refusal is."""

import re
import smtplib
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from typing import NamedTuple

from django.conf import settings
from django.core.mail.backends.smtp import EmailBackend

# RFC 5321 waits this long for the reply to a message. Giving up sooner would leave its outcome unknown.
REPLY_SECONDS = 600
_STATUS = re.compile(r"\b[45]\.(\d{1,3}\.\d{1,3})\b")
_MAILBOX_STATUS = re.compile(r"1\.([0-46]|10)|2\.[12]|4\.1")
_MAILBOX_WORDS = re.compile(
    r"unknown (user|recipient)|(user|recipient) unknown|no such|not exist|mailbox (is )?(full|unavailable)", re.I
)
_SENDER_WORDS = re.compile(r"quota|limit|too many|throttl|relay|authenticat|sender|blocked|spam", re.I)


class Verdict(Enum):
    SENT = "sent"
    UNKNOWN = "the line dropped after the message had gone"
    BOUNCED = "this recipient is refused for good"
    DEFERRED = "this recipient is refused for now"
    UNREACHABLE = "the server takes no mail for now"
    BLOCKED = "the server refuses us, whoever we write to"
    DROPPED = "we thought better of it"


class Outcome(NamedTuple):
    verdict: Verdict
    detail: str = ""


class MailServer:
    """One connection, opened when it is needed and again after any trouble."""

    def __init__(self) -> None:
        self.backend = EmailBackend()

    def close(self) -> None:
        with suppress(OSError):
            self.backend.close()

    def send(self, author: str, recipient: str, content: bytes, commit: Callable[[], bool]) -> Outcome:
        """`commit` is called at the last moment at which the mail has surely not gone, and may still stop it."""
        outcome = self._offer(author, recipient) or (self._hand_over(content) if commit() else Outcome(Verdict.DROPPED))
        if outcome.verdict is not Verdict.SENT:
            self.close()
        return outcome

    @property
    def _line(self) -> smtplib.SMTP:
        assert self.backend.connection
        return self.backend.connection

    def _offer(self, author: str, recipient: str) -> Outcome | None:
        try:
            self.backend.open()
            self._line.ehlo_or_helo_if_needed()
            code, text = self._line.mail(author)
            if code != 250:
                return classify(code, text, "sender")
            code, text = self._line.rcpt(recipient)
            return None if code in (250, 251) else classify(code, text, "recipient")
        except smtplib.SMTPResponseException as error:
            return classify(error.smtp_code, error.smtp_error, "sender")
        except (smtplib.SMTPNotSupportedError, UnicodeError) as error:
            return Outcome(Verdict.BLOCKED, f"PERITO_EMAIL_URL does not suit this server: {error}")
        except OSError as error:
            return Outcome(Verdict.UNREACHABLE, f"Cannot reach {settings.EMAIL_HOST}:{settings.EMAIL_PORT}: {error}")

    def _hand_over(self, content: bytes) -> Outcome:
        try:
            if self._line.sock:
                self._line.sock.settimeout(REPLY_SECONDS)
            code, text = self._line.data(content)
        except smtplib.SMTPDataError as error:
            return classify(error.smtp_code, error.smtp_error, "message")
        except OSError as error:
            return Outcome(Verdict.UNKNOWN, f"The connection was lost before the server answered: {error}")
        if code // 100 in (4, 5):
            return classify(code, text, "message")
        return Outcome(Verdict.SENT) if code // 100 == 2 else Outcome(Verdict.UNKNOWN, "The reply made no sense.")


def classify(code: int, reply: bytes | str, refused: str) -> Outcome:
    """A spent quota also comes as a 5xx, even in reply to a recipient. An address is blamed only on good evidence."""
    text = " ".join((reply.decode(errors="replace") if isinstance(reply, bytes) else reply).replace("\0", " ").split())
    words = re.sub(r"\S+@\S+", "", text)
    status = _STATUS.search(words)
    if refused == "sender" or code == 421:
        theirs = False
    elif _MAILBOX_WORDS.search(words) and "sender" not in words.lower():
        theirs = True
    elif status and status[1] != "0.0" and code >= 500:
        theirs = bool(_MAILBOX_STATUS.fullmatch(status[1]))
    else:
        # A passing refusal of one message need not hold up the others.
        about_them = code < 500 or (refused == "recipient" and code in (501, 550, 551, 552, 553))
        theirs = about_them and not _SENDER_WORDS.search(words)
    if code >= 500:
        return Outcome(Verdict.BOUNCED if theirs else Verdict.BLOCKED, f"{code} {text}"[:500])
    return Outcome(Verdict.DEFERRED if theirs else Verdict.UNREACHABLE, f"{code} {text}"[:500])
