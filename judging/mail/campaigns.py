from expertise.models.installation import Installation


def hold_all_mail() -> None:
    """A restored outbox does not know what was sent after its backup."""
    Installation.objects.filter(id=Installation.get().id).update(mail_held=True)
