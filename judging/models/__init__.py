from judging.models import generations, invitations, mail, pools

__all__ = ["generations", "invitations", "mail", "pools"]
