"""An opt-out holds for the address in every study, and outlives the researcher as a keyed hash."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower

from expertise.models.studies import Study
from expertise.withdrawing import keyed_hasher
from judging.models.invitations import Invitation
from judging.models.mail import Message, OptOut


@transaction.atomic
def opt_out(invitation: Invitation) -> None:
    addresses, everywhere = _same_person(invitation)
    OptOut.objects.bulk_create([OptOut(digest=digest) for digest in _digests(addresses)], ignore_conflicts=True)
    everywhere.update(opted_out=True)
    waiting = Message.objects.waiting().filter(invitation__in=everywhere)
    waiting.update(state=Message.State.CANCELLED, detail="They opted out.")


@transaction.atomic
def opt_in(invitation: Invitation) -> None:
    addresses, everywhere = _same_person(invitation)
    OptOut.objects.filter(digest__in=_digests(addresses)).delete()
    everywhere.update(opted_out=False)


def has_opted_out(invitation: Invitation) -> bool:
    return invitation.opted_out or OptOut.objects.filter(digest__in=_digests({invitation.researcher.email})).exists()


def apply_opt_outs(study: Study) -> None:
    """Marks those who opted out before they were imported into this study."""
    if refused := set(OptOut.objects.values_list("digest", flat=True)):
        digest = keyed_hasher()
        people = Invitation.objects.filter(researcher__study=study, opted_out=False)
        found = [
            key for key, email in people.values_list("id", "researcher__email") if digest("email", email) in refused
        ]
        Invitation.objects.filter(id__in=found).update(opted_out=True)


def _same_person(invitation: Invitation) -> tuple[set[str], QuerySet[Invitation]]:
    """The addresses that this link was or would be mailed to, and the invitations of all who have one of them."""
    used = invitation.messages.handed_over().values_list("address", flat=True)
    addresses = {address.lower() for address in [invitation.researcher.email, *used] if address}
    everyone = Invitation.objects.alias(address=Lower("researcher__email"))
    return addresses, everyone.filter(Q(id=invitation.id) | Q(address__in=addresses))


def _digests(addresses: set[str]) -> list[str]:
    digest = keyed_hasher()
    return [digest("email", address) for address in addresses]
