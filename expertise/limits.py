"""Rate limits over sliding windows, shared by every process."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from expertise.locks import lock_until_commit
from expertise.models.installation import Use


def uses_of(key: str) -> QuerySet[Use]:
    return Use.objects.filter(key=key, expires_at__gt=timezone.now())


def wait_for(key: str, limit: int) -> float:
    """Seconds until the key may be used again; 0 if it may be now."""
    now = timezone.now()
    blocking = list(uses_of(key).order_by("-expires_at").values_list("expires_at", flat=True)[limit - 1 : limit])
    return (blocking[0] - now).total_seconds() if blocking else 0


def count_use(key: str, seconds: float) -> None:
    Use.objects.create(key=key, expires_at=timezone.now() + timedelta(seconds=seconds))


@transaction.atomic
def take(key: str, limit: int, seconds: float) -> float:
    """Takes one of `limit` uses in any `seconds` and returns 0, or takes none and returns the seconds to wait."""
    lock_until_commit(f"limit {key}")
    if not (wait := wait_for(key, limit)):
        count_use(key, seconds)
    return wait


def forget_old_uses() -> None:
    Use.objects.filter(expires_at__lt=timezone.now()).delete()


def client_address(request: HttpRequest) -> str:
    """Behind the proxy, the address that it added last; a client can write any that come before."""
    forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "") if settings.BEHIND_PROXY else ""
    return str(forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", ""))
