from typing import NamedTuple

from django.utils.translation import gettext as _


class Grade(NamedTuple):
    value: str
    name: str
    meaning: str


def scale() -> list[Grade]:
    return [
        Grade("1", _("Malformed"), _("Not a proper term: a fragment, or words that do not belong together.")),
        Grade("2", _("Not relevant"), _("A proper term, but not relevant to my work.")),
        Grade("3", _("Partly relevant"), _("Only partially relevant to my work.")),
        Grade("4", _("Highly relevant"), _("Highly relevant to my work.")),
    ]
