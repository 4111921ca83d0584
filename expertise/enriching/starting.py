"""Starting the jobs that call the services. A job that `waits` sits out a spent budget; any other reports it."""

from collections.abc import Collection, Iterator
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from expertise.coverage import recount_later
from expertise.errors import Refusal
from expertise.importing.staging import add_preview, open_job
from expertise.jobs.planning import add_stage, create_job
from expertise.models.imports import Record
from expertise.models.jobs import Job
from expertise.models.records import Researcher
from expertise.models.studies import Study
from expertise.readers.identifiers import ror_id
from expertise.studies import log_event

ENRICHERS = {"crossref": "Crossref", "europepmc": "Europe PMC", "openalex": "OpenAlex"}
PROFILES = {"orcid": "ORCID", "openalex": "OpenAlex"}
FEWEST_WORKS = 5
_RESEARCHERS_A_STEP = 5


@transaction.atomic
def start_enrichment(study: Study, by: object, services: Collection[str] = ENRICHERS, *, waits: bool = True) -> Job:
    if not study.publications.exists():
        raise Refusal("This study has no publications to enrich. Import some first.")
    job = create_job(study, "enrichment", services=list(services), waits=waits)
    add_stage(job, "Finding what is missing", "expertise.enriching.enrichment.plan", [{"phase": 0}])
    log_event(study, by, f"Asked {', '.join(ENRICHERS[name] for name in services)} to complete the publications.")
    recount_later(study)
    return job


@transaction.atomic
def start_fetch(
    study: Study, by: object, services: Collection[str] = PROFILES, *, again: bool = False, waits: bool = True
) -> Job:
    """Each researcher's works, as an import that waits for the admin's confirmation."""
    people = {
        name: list(fetchable(study, name, again).order_by("id").values_list("id", flat=True)) for name in services
    }
    if not any(people.values()):
        if any(fetchable(study, name, again=True).exists() for name in services):
            raise Refusal("Everyone’s works have been fetched already. Ask for them again to bring them up to date.")
        raise Refusal("Nobody in this study has an ORCID iD or an OpenAlex id. Import a roster with such a column.")
    label = f"Works from {' and '.join(PROFILES[name] for name in services)}"
    job = open_job(study.imports.create(label=label, actor=str(by)), "fetch", waits=waits)
    for name, ids in people.items():
        payloads = [{"service": PROFILES[name], "researchers": batch} for batch in cut(ids, _RESEARCHERS_A_STEP)]
        add_stage(job, f"Asking {PROFILES[name]}", "expertise.enriching.fetching.fetch_works", payloads)
    add_preview(job)
    log_event(study, by, f"Asked for: {label}.")
    return job


@transaction.atomic
def start_roster(study: Study, by: object, ror: str, fewest_works: int = FEWEST_WORKS, *, waits: bool = True) -> Job:
    """An institution's authors, as an import that waits for the admin's confirmation."""
    if not (found := ror_id(ror)):
        raise Refusal(f"“{ror[:80]}” is not a ROR id. It looks like 0176yjw32, and ror.org lists them.")
    job = open_job(study.imports.create(label=f"Authors at ROR {found}", actor=str(by)), "fetch", waits=waits)
    payload = {"ror": found, "fewest_works": fewest_works, "cursor": "*", "page": 1}
    add_stage(
        job, "Asking OpenAlex for the institution’s authors", "expertise.enriching.fetching.fetch_roster", [payload]
    )
    add_preview(job)
    log_event(study, by, f"Asked OpenAlex for the authors at ROR {found}.")
    return job


def fetchable(study: Study, service: str, again: bool) -> QuerySet[Researcher]:
    people = study.researchers.filter(~Q(orcid="") | ~Q(openalex_id="") if service == "openalex" else ~Q(orcid=""))
    fetched = Record.objects.filter(authorship__researcher=OuterRef("id"), format=f"{PROFILES[service]} profile")
    return people if again else people.filter(~Exists(fetched))


def cut(items: list[Any], size: int) -> Iterator[list[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))
