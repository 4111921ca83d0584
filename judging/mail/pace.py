"""The limits on sending, which hold across all studies and processes."""

from django.conf import settings

from expertise.limits import count_use, uses_of, wait_for

# The windows are a little long, because the server counts a mail a moment after we do.
_WINDOWS = {"minute": 62, "day": 24 * 3600 + 60}
SERVER_REST = "mail server rest"


def limit_reached() -> str:
    """Which limit holds mail back now, in words; empty if none does."""
    for window, limit in _limits().items():
        if wait_for(f"mail a {window}", limit):
            return f"the limit of {limit:,} a {window} is reached"
    return "the mail server takes no mail just now" if wait_for(SERVER_REST, 1) else ""


def allowance() -> int:
    """How many mails may go before asking again: half of what is left, since an admin's tests count too."""
    if limit_reached():
        return 0
    return (min(limit - uses_of(f"mail a {window}").count() for window, limit in _limits().items()) + 1) // 2


def count_mail() -> None:
    for window, seconds in _WINDOWS.items():
        count_use(f"mail a {window}", seconds)


def let_server_rest() -> None:
    count_use(SERVER_REST, 30)


def _limits() -> dict[str, int]:
    return {"day": settings.EMAILS_PER_DAY, "minute": settings.EMAILS_PER_MINUTE}
