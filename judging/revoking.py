"""What an admin can do with one personal link."""

from expertise.studies import log_event
from judging.models.invitations import Invitation, new_token
from judging.pooling import hand_out


def reveal_link(invitation: Invitation, by: object) -> None:
    """Showing a link is exporting it."""
    hand_out(Invitation.objects.filter(id=invitation.id))
    log_event(invitation.researcher.study, by, "exported one researcher's link")


def revoke_link(invitation: Invitation, by: object) -> None:
    Invitation.objects.filter(id=invitation.id).update(revoked=True)
    log_event(invitation.researcher.study, by, "revoked a link")


def renew_link(invitation: Invitation, by: object) -> None:
    Invitation.objects.filter(id=invitation.id).update(token=new_token(), revoked=False)
    log_event(invitation.researcher.study, by, "replaced a link")
