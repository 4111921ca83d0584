"""The JSON endpoint that the page saves to."""

import orjson
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt

from expertise.errors import Refusal
from judging.form.rating import Rating, field_name, now_ms, save_ratings, stored_ratings, tag_of_field
from judging.models.invitations import Invitation

MOST_BYTES, MOST_RATINGS = 250_000, 2000
OBSTACLES = {
    "unknown": (404, "This link is not recognised."),
    "revoked": (410, "This link was revoked."),
    "closed": (409, "The study has closed."),
    "unconsented": (403, "Consent has not been given yet."),
}


@csrf_exempt
def ratings(request: HttpRequest, token: str) -> HttpResponse:
    if request.method in ("GET", "HEAD"):
        return _current(token)
    if request.method != "POST":
        return _reply(405, error="Use GET or POST.")
    try:
        given = _parse(request.read(MOST_BYTES + 1))
    except Refusal as refusal:
        return _reply(400, error=str(refusal))
    outcome = save_ratings(token, given)
    if outcome.obstacle:
        return _refuse(outcome.obstacle)
    if outcome.strange:
        strange = list(map(field_name, outcome.strange))
        return _reply(400, error="Some tags are not in this pool, so nothing was saved.", strange=strange)
    return _reply(200, applied=outcome.applied)


def _current(token: str) -> HttpResponse:
    """What another tab or device has saved meanwhile."""
    invitation = Invitation.objects.filter(token=token).only("researcher", "revoked").first()
    if invitation is None or invitation.revoked:
        return _refuse("revoked" if invitation else "unknown")
    stored = stored_ratings(invitation.researcher_id)
    return _reply(200, ratings=[{"tag": field_name(tag), "grade": grade, "seq": seq} for tag, grade, seq in stored])


def _parse(body: bytes) -> list[Rating]:
    if len(body) > MOST_BYTES:
        raise Refusal(f"A request holds at most {MOST_BYTES:,} bytes.")
    try:
        document = orjson.loads(body)
    except orjson.JSONDecodeError:
        raise Refusal("The body is not JSON.") from None
    items = document.get("ratings") if isinstance(document, dict) else None
    if not isinstance(items, list) or len(items) > MOST_RATINGS:
        raise Refusal(f'The body must be {{"ratings": [...]}}, with at most {MOST_RATINGS:,} ratings.')
    return [_rating(item) for item in items]


def _rating(item: object) -> Rating:
    if not isinstance(item, dict) or not item.keys() >= {"tag", "grade", "seq"}:
        raise Refusal("Each rating needs a tag, a grade and a seq.")
    tag, grade, seq = tag_of_field(item["tag"]), item["grade"], item["seq"]
    if tag is None:
        raise Refusal("A tag is the name of a radio group on the page.")
    if grade is not None and (type(grade) is not int or not 1 <= grade <= 4):
        raise Refusal("A grade is 1, 2, 3, 4 or null.")
    if type(seq) is not int or seq < 0:
        raise Refusal("A seq is a whole number of milliseconds since 1970.")
    return Rating(tag, grade, seq)


def _refuse(obstacle: str) -> HttpResponse:
    status, message = OBSTACLES[obstacle]
    return _reply(status, error=message, obstacle=obstacle)


def _reply(status: int, **content: object) -> HttpResponse:
    return HttpResponse(orjson.dumps({**content, "now": now_ms()}), content_type="application/json", status=status)
