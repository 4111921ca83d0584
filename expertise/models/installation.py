import secrets

from django.db import models
from django.db.models import Q


def new_key() -> str:
    return secrets.token_hex(32)


class Installation(models.Model):
    """The one row of facts that every process must share, and that a backup must carry."""

    key = models.TextField(default=new_key, help_text="Keys the hashes of withdrawals, opt-outs and pseudonyms.")
    address = models.TextField(default="http://127.0.0.1:8000", help_text="Where the web server last listened.")

    class Meta:
        constraints = [models.CheckConstraint(name="one_installation", condition=Q(id=1))]

    @classmethod
    def get(cls) -> "Installation":
        return cls.objects.get_or_create(id=1)[0]


class Use(models.Model):
    """One use of something that is rate-limited, until it stops counting."""

    key = models.TextField()
    expires_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(name="use_by_key", fields=["key", "expires_at"])]
