from judging.models import analyses, findings, generations, invitations, mail, pools

__all__ = ["analyses", "findings", "generations", "invitations", "mail", "pools"]
