"""What researchers told us, as CSV."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Q

from judging.exports.selection import Selection
from judging.exports.tables import IsoTime, write_csv
from judging.models.invitations import Invitation
from judging.models.pools import Judgment

_JUDGMENT_COLUMNS: dict[str, Any] = {
    "researcher": "pooled_tag__pool__researcher__key",
    "tag_id": "pooled_tag__tag",
    "tag": "pooled_tag__text",
    "grade": "grade",
    "round": "pooled_tag__pool__round",
    "position": "pooled_tag__position",
    "created_at": IsoTime("created_at"),
    "updated_at": IsoTime("updated_at"),
    "evidence_seen_at": IsoTime("pooled_tag__evidence_seen_at"),
    "finished": Q(pooled_tag__pool__finished_at__isnull=False),
    "opened_at": IsoTime("pooled_tag__pool__opened_at"),
    "finished_at": IsoTime("pooled_tag__pool__finished_at"),
    "flagged": Q(pooled_tag__pool__one_grade=True) | Q(pooled_tag__pool__too_fast=True),
    "simulated": "pooled_tag__pool__simulated",
}


def judgments(selection: Selection) -> Iterator[str]:
    order = [_JUDGMENT_COLUMNS[name] for name in ("researcher", "round", "position")]
    rows = Judgment.objects.of(selection.pools).order_by(*order)
    return write_csv(list(_JUDGMENT_COLUMNS), rows.values_list(*_JUDGMENT_COLUMNS.values()).iterator(10_000))


def comments(selection: Selection) -> Iterator[str]:
    """The tags that they added and their comments. Neither is a pooled judgment."""
    invitations = Invitation.objects.filter(researcher__in=selection.researchers).exclude(missing_tags=[], comment="")
    answers = invitations.order_by("researcher__key").values_list("researcher__key", "missing_tags", "comment")
    return write_csv(
        ["researcher", "kind", "text"],
        (
            (key, kind, text)
            for key, missing, comment in answers.iterator(2000)
            for kind, text in [*(("missing tag", tag) for tag in missing), ("comment", comment)]
            if text
        ),
    )
