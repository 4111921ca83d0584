from judging.mail.command import MailCommand
from judging.models.mail import Message


class Command(MailCommand):
    help = "Shows who would be reminded and asks; then sends what the rate allows."
    kind = Message.Kind.REMINDER
