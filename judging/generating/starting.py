"""Starting a generation. The web server imports this, so the steps are named and not imported."""

from django.db import transaction

from expertise.errors import Refusal
from expertise.jobs.planning import add_stage, create_job
from expertise.models.jobs import Job
from expertise.models.studies import Study
from expertise.studies import COMMAND_LINE, log_event
from judging.models.generations import Generation
from judging.models.pools import Pool
from recommenders.names import BUILT_IN

_SETTINGS = ("pool_size", "depth", "publication_types", "first_year", "last_year", "malformed_patterns", "seed")


@transaction.atomic
def start_generation(study: Study, by: object = None, follow_up: bool = False) -> Job:
    """A follow-up gives each respondent a new pool, of tags that they have not judged."""
    if not study.researchers.exists():
        raise Refusal(f"“{study.slug}” has no researchers yet. Import them first.")
    if follow_up and not Pool.objects.of(study).finished().exists():
        raise Refusal("Nobody has finished judging yet, so there is no one for a follow-up round.")
    generation = Generation.objects.create(study=study, follow_up=follow_up, settings=_settings(study))
    job = create_job(study, "generation", generation=generation.id)
    add_stage(job, "Preparing", "judging.generating.stages.plan")
    log_event(study, by or COMMAND_LINE, "started a follow-up round" if follow_up else "started a generation")
    return job


def is_outdated(generation: Generation) -> bool:
    """Whether the study's settings or publications have changed since it began."""
    study, since = generation.study, generation.created_at
    return (
        generation.settings != _settings(study)
        or study.events.filter(at__gt=since, action__regex="^(Imported|Accepted|Settled)").exists()
        or study.jobs.filter(kind="enrichment", ended_at__gt=since).exists()
    )


def _settings(study: Study) -> dict:
    recommenders = [name for name in BUILT_IN if name in (study.recommenders or BUILT_IN)]
    added = dict(study.added_recommenders.order_by("name").values_list("name", "pooled"))
    return {"recommenders": recommenders, "added": added} | {name: getattr(study, name) for name in _SETTINGS}
