from typing import Any

from django.apps import AppConfig
from django.utils.module_loading import import_string

from expertise.signals import researcher_erased


class JudgingConfig(AppConfig):
    name = "judging"

    def ready(self) -> None:
        researcher_erased.connect(forget)


def forget(study: Any, **_: Any) -> None:
    import_string("judging.forgetting.forget_findings")(study)
