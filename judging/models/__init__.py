from judging.models import analyses, generations, invitations, mail, pools

__all__ = ["analyses", "generations", "invitations", "mail", "pools"]
