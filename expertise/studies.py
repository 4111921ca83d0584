import re

from django.conf import settings

from expertise.errors import Refusal
from expertise.models.installation import Installation
from expertise.models.studies import SLUG, Event, Study

COMMAND_LINE = "command line"


def find_study(slug: str) -> Study:
    if re.fullmatch(SLUG, slug) and (study := Study.objects.filter(slug=slug).first()):
        return study
    known = ", ".join(Study.objects.order_by("slug").values_list("slug", flat=True))
    raise Refusal(f"There is no study “{slug}”. " + (f"There are: {known}." if known else "`import` creates one."))


def find_or_create_study(slug: str) -> Study:
    if not re.fullmatch(SLUG, slug):
        raise Refusal(f"“{slug}” cannot name a study. Use up to 50 letters, digits, hyphens and underscores.")
    return Study.objects.get_or_create(slug=slug)[0]


def log_event(study: Study, actor: object, action: str) -> None:
    """The actor is an admin, or words such as COMMAND_LINE."""
    Event.objects.create(study=study, study_slug=study.slug, actor=str(actor), action=action)


def base_url() -> str:
    """What links start with: the operator's address, or else the one that `serve` last listened on."""
    return str(settings.BASE_URL or Installation.get().address)
