"""Forgetting a person, while remembering not to import them again."""

import hmac
from collections.abc import Callable

from django.db import transaction
from django.db.models import Count

from expertise.models.installation import Installation
from expertise.models.records import Authorship, Publication, Researcher
from expertise.models.studies import Withdrawal
from expertise.signals import researcher_erased

IDENTIFIERS = ("key", "email", "orcid", "lattes_id")


def keyed_hasher() -> Callable[[str, str], str]:
    """Gives digest(kind, value), which is the same in any letter case and means nothing without this database."""
    key = Installation.get().key.encode()
    return lambda kind, value: hmac.digest(key, f"{kind}:{value.strip().casefold()}".encode(), "sha256").hex()


def remember_withdrawal(researcher: Researcher) -> None:
    digest = keyed_hasher()
    digests = [digest(kind, value) for kind in IDENTIFIERS if (value := getattr(researcher, kind))]
    Withdrawal.objects.bulk_create(
        [Withdrawal(study_id=researcher.study_id, digest=each) for each in digests], ignore_conflicts=True
    )


@transaction.atomic
def delete_researcher(researcher: Researcher) -> None:
    """Also deletes the publications that no co-author shares. It fails while the researcher has judgments."""
    theirs = Authorship.objects.filter(publication__in=researcher.authorships.values("publication"))
    alone = theirs.values("publication").annotate(authors=Count("id")).filter(authors=1)
    Publication.objects.filter(id__in=list(alone.values_list("publication", flat=True))).delete()
    researcher.delete()
    researcher_erased.send(Researcher, study=researcher.study)
