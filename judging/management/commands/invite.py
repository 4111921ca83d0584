from argparse import ArgumentParser

from judging.mail.command import MailCommand
from judging.models.mail import Message


class Command(MailCommand):
    help = "Shows who would be invited and asks; then sends what the rate allows. Nobody is invited twice."
    kind = Message.Kind.INVITATION

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--include-exported", action="store_true", help="also those whose links were exported")
