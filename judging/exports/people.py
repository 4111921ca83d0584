"""Who is in the study, as CSV. These exports hold names and addresses."""

from collections.abc import Iterator
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery

from expertise.errors import Refusal
from expertise.studies import base_url
from judging import funnel
from judging.exports.selection import Selection
from judging.exports.tables import IsoTime, write_csv
from judging.mail.opting_out import apply_opt_outs
from judging.models.generations import Generation, Profile
from judging.models.invitations import Invitation
from judging.models.pools import Pool
from judging.pooling import hand_out


def links(selection: Selection) -> Iterator[str]:
    """Freezes these people's pools. Those who opted out, or whose link is revoked, are left out."""
    if not Pool.objects.of(selection.study).exists():
        raise Refusal(f"“{selection.study.slug}” has no pools yet, so there are no links. Run `generate` first.")
    apply_opt_outs(selection.study)
    chosen = _pooled(selection).filter(opted_out=False, revoked=False)
    statuses = dict(selection.researchers.values_list("id", funnel.status()))
    hand_out(chosen)
    site = base_url()
    return write_csv(
        ["researcher", "name", "email", "link", "unsubscribe", "language", "area", "status"],
        (
            (
                *(person.key, person.name, person.email, site + invitation.path, site + invitation.unsubscribe_path),
                *(invitation.spoken_language(selection.study), person.area, statuses.get(person.id)),
            )
            for invitation in chosen.select_related("researcher").order_by("researcher__key").iterator(2000)
            for person in [invitation.researcher]
        ),
    )


def describe_links(selection: Selection) -> str:
    invitations = _pooled(selection)
    given, pooled = invitations.filter(opted_out=False, revoked=False).count(), invitations.count()
    return (
        f"Links: {given:,}, and their pools are now frozen. Left out: {selection.researchers.count() - pooled:,} "
        f"with no pool, and {pooled - given:,} who opted out or whose link is revoked."
    )


def _pooled(selection: Selection) -> QuerySet[Invitation]:
    return Invitation.objects.filter(researcher__in=selection.researchers.filter(funnel.stages()["pooled"]))


def researchers(selection: Selection) -> Iterator[str]:
    newest = Generation.objects.filter(study=selection.study).newest()
    reasons = Profile.objects.filter(generation=newest, researcher=OuterRef("id")).values("reason")
    columns: dict[str, Any] = {
        "researcher": "key",
        **{name: name for name in ("name", "email", "area")},
        "status": funnel.status(),
        "flagged": funnel.stages()["flagged"],
        "reason": Subquery(reasons),
        "consent_version": "invitation__consent__version",
        "consented_at": IsoTime("invitation__consented_at"),
    }
    return write_csv(list(columns), selection.researchers.order_by("key").values_list(*columns.values()).iterator(2000))
