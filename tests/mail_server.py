"""A real SMTP server on loopback, which can be told to misbehave."""

import re
from collections import Counter
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.programs import free_port

HANG_UP = "hang up"


class MailServer:
    """`at_sender`, `at_recipient` and `at_message` take an address, and give a reply, HANG_UP, or None to accept."""

    def __init__(self, **options):
        self.port, self.received = free_port(), []
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.at_sender = self.at_recipient = self.at_message = lambda address: None
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=60, **options)

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *_):
        self.controller.stop()

    @property
    def counts(self):
        return Counter(address for address, _ in self.received)

    def mail_to(self, address):
        return [message_from_bytes(raw, policy=policy.default) for to, raw in self.received if to == address]

    def link_for(self, address):
        return re.search(r"http\S+/r/\w+/", self.mail_to(address)[-1].get_body("plain").get_content())[0]

    async def handle_MAIL(self, server, session, envelope, address, options):
        if not (reply := self.at_sender(address)):
            envelope.mail_from = address
        return self._answer(server, reply)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if not (reply := self.at_recipient(address)):
            envelope.rcpt_tos.append(address)
        return self._answer(server, reply)

    async def handle_DATA(self, server, session, envelope):
        """A server that hangs up here has kept the mail, which is what makes a retry a repeat."""
        reply = self.at_message(envelope.rcpt_tos[0])
        if reply in (None, HANG_UP):
            self.received += [(address, envelope.content) for address in envelope.rcpt_tos]
        return self._answer(server, reply)

    def _answer(self, server, reply):
        if reply == HANG_UP:
            server.transport.abort()
        return reply or "250 OK"
