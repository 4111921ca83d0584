from typing import Any

from django.apps import AppConfig
from django.utils.module_loading import import_string

from expertise.signals import researcher_erased, ticked


class ExpertiseConfig(AppConfig):
    name = "expertise"

    def ready(self) -> None:
        ticked.connect(tidy)
        researcher_erased.connect(forget)


def tidy(**_: Any) -> None:
    import_string("expertise.expiry.discard_expired")()
    import_string("expertise.coverage.recount_changed")()


def forget(study: Any, **_: Any) -> None:
    import_string("expertise.expiry.erase_report_lines")(study)
    import_string("expertise.coverage.recount_later")(study)
