from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from expertise.models.studies import Study
from judging.models.invitations import Invitation


class Campaign(models.Model):
    """How a study's mail goes out."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="campaign")
    paused = models.BooleanField(default=False)
    held = models.BooleanField(default=False, help_text="Set by a restore, until an admin allows mail again.")
    fault = models.TextField(blank=True, help_text="What last kept the mail server from taking mail.")
    reminder_gap_days = models.PositiveSmallIntegerField(default=7)
    max_reminders = models.PositiveSmallIntegerField(default=2)

    @classmethod
    def of(cls, study: Study) -> "Campaign":
        return cls.objects.get_or_create(study=study)[0]


class MessageQuerySet(models.QuerySet["Message"]):
    def of(self, study: Study) -> "MessageQuerySet":
        return self.filter(invitation__researcher__study=study)

    def waiting(self) -> "MessageQuerySet":
        return self.filter(state=Message.State.QUEUED)

    def handed_over(self) -> "MessageQuerySet":
        return self.filter(state__in=Message.MAY_HAVE_ARRIVED)


class Message(models.Model):
    """The outbox. A row is written before its mail is sent, and is the only record that says whether it was."""

    class Kind(models.TextChoices):
        INVITATION = "invitation"
        REMINDER = "reminder"
        LINK = "link", "Link on request"

    class State(models.TextChoices):
        QUEUED = "queued", "Waiting"
        SENDING = "sending"
        SENT = "sent"
        BOUNCED = "bounced"
        UNKNOWN = "unknown", "Outcome unknown"
        CANCELLED = "cancelled"

    MAY_HAVE_ARRIVED = (State.SENDING, State.SENT, State.UNKNOWN)

    invitation = models.ForeignKey(Invitation, models.CASCADE, related_name="messages", db_index=False)
    round = models.PositiveSmallIntegerField()
    kind = models.TextField(choices=Kind)
    number = models.PositiveSmallIntegerField(help_text="Counts this invitation's messages.")
    state = models.TextField(choices=State, default=State.QUEUED)
    address = models.TextField(blank=True, help_text="Where it was sent, or refused.")
    detail = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    queued_at = models.DateTimeField(db_default=Now())
    not_before = models.DateTimeField(db_default=Now())
    sent_at = models.DateTimeField(null=True, help_text="When it was handed to the mail server.")

    objects = MessageQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="messages_are_numbered", fields=["invitation", "number"]),
            models.UniqueConstraint(
                name="one_invitation_per_round",
                fields=["invitation", "round"],
                condition=Q(kind="invitation") & ~Q(state__in=["bounced", "cancelled"]),
            ),
            models.UniqueConstraint(
                name="one_waiting_message", fields=["invitation"], condition=Q(state__in=["queued", "sending"])
            ),
        ]
        indexes = [models.Index(name="outbox", fields=["not_before", "id"], condition=Q(state="queued"))]


class MailText(models.Model):
    """An admin's own wording, in place of the built-in one."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="mail_texts")
    kind = models.TextField(choices=Message.Kind)
    language = models.TextField()
    subject = models.CharField(max_length=200)
    body = models.TextField(max_length=10_000)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_mail_text", fields=["study", "kind", "language"])]


class OptOut(models.Model):
    """The keyed hash of an address that wants no mail from any study."""

    digest = models.TextField(unique=True)
