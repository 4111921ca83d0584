from django.http import HttpRequest

from expertise.errors import Refusal


def require_typed(request: HttpRequest, words: str) -> None:
    if request.POST.get("typed", "").strip() != words:
        raise Refusal(f"Nothing was deleted. To go ahead, type “{words}” exactly.")
