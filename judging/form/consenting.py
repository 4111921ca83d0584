"""The introduction that a researcher agrees to, and the record of its wording."""

import hashlib
import html
import math
from typing import NamedTuple

from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.html import strip_tags

from expertise.models.studies import Study
from judging.form.scale import scale
from judging.models.invitations import Consent, Invitation
from judging.models.pools import Pool
from judging.pooling import freeze_pools

SECONDS_A_TAG = 3


class Introduction(NamedTuple):
    markup: str

    @property
    def version(self) -> str:
        return hashlib.sha256(self.markup.encode()).hexdigest()[:12]

    @property
    def text(self) -> str:
        lines = (" ".join(line.split()) for line in html.unescape(strip_tags(self.markup)).splitlines())
        return "\n".join(filter(None, lines))


def minutes_for(tags: int) -> int:
    return max(2, math.ceil(tags * SECONDS_A_TAG / 60))


def introduce(study: Study) -> Introduction:
    """In the active language. It holds nothing personal, so everyone who read the same words has one version."""
    context = {"study": study, "scale": scale(), "minutes": minutes_for(study.pool_size)}
    return Introduction(render_to_string("form/parts/introduction.html", context))


@transaction.atomic
def give_consent(invitation: Invitation, introduction: Introduction) -> None:
    """Pressing start again changes nothing: the first consent stands."""
    this = Invitation.objects.filter(id=invitation.id)
    freeze_pools(this, up_to_round=1)
    consent, _ = Consent.objects.get_or_create(
        study=invitation.researcher.study, version=introduction.version, defaults={"text": introduction.text}
    )
    this.filter(consented_at=None).update(consent=consent, consented_at=timezone.now())
    given = Pool.objects.filter(researcher=invitation.researcher_id, frozen_at__isnull=False)
    given.filter(opened_at=None).update(opened_at=timezone.now())
