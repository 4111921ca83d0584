"""Putting mined patterns to use."""

from collections.abc import Collection

from django.db import transaction

from expertise.errors import Refusal
from expertise.models.studies import Study
from expertise.studies import log_event
from judging.models.findings import Report


def mined_patterns(report: Report) -> list[str]:
    return list(report.content["figures"]["patterns"])


@transaction.atomic
def apply_patterns(study: Study, report: Report, chosen: Collection[str], by: object) -> str:
    """Later generations of `study` drop the tags with these patterns, which `report` mined from any study."""
    if not chosen:
        raise Refusal("There is no pattern to apply.")
    if not set(chosen) <= set(mined_patterns(report)):
        raise Refusal("The mined patterns have changed meanwhile. Choose from them again.")
    if report.content["figures"]["simulated"] and study != report.study:
        raise Refusal("These patterns come from simulated grades, so they must not filter another study's tags.")
    study = Study.objects.select_for_update(no_key=True).get(id=study.id)
    study.malformed_patterns = list(dict.fromkeys([*study.malformed_patterns, *chosen]))
    study.save(update_fields=["malformed_patterns"])
    log_event(study, by, f"applied malformed patterns from “{report.study.slug}”: {', '.join(chosen)}")
    return f"From the next generation of “{study.slug}” on, tags with these patterns are dropped: {', '.join(chosen)}."


def clear_patterns(study: Study, by: object) -> str:
    Study.objects.filter(id=study.id).update(malformed_patterns=[])
    log_event(study, by, "cleared the malformed patterns")
    return "From the next generation on, only the built-in filter drops malformed tags."
