from typing import Any

from django.apps import AppConfig
from django.utils.module_loading import import_string

from expertise.signals import researcher_erased, ticked


class SearchConfig(AppConfig):
    """Its receivers name their functions, so that commands which never search do not load numpy."""

    name = "search"

    def ready(self) -> None:
        ticked.connect(keep_current)
        researcher_erased.connect(erase)


def keep_current(**_: Any) -> None:
    import_string("search.feedback.forget_old_listings")()
    import_string("search.index.background.take_turn")()
    import_string("search.feedback.fetch_model_if_wanted")()


def erase(study: Any, **_: Any) -> None:
    import_string("search.erasing.erase_from_results")(study)
