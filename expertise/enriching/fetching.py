"""Fetching works and rosters. Each answer is stored as it comes, so a repeated step asks only for the rest."""

from django.db import transaction

from expertise.enriching.outages import ask_each, wait_or_give_up
from expertise.importing import pieces
from expertise.importing.steps import pending_import
from expertise.jobs.planning import repeatable
from expertise.models.imports import Import
from expertise.models.jobs import Step
from expertise.models.records import Researcher
from expertise.readers.files import checked
from expertise.records import Item, Note, Person, Skipped, Source
from expertise.services import openalex, orcid
from expertise.services.calls import Unavailable

_MOST_ROSTER_PAGES = 2_000
# A researcher's works are filed under their id, and what could not be fetched under this.
_GAPS = 0


@repeatable
def fetch_works(step: Step) -> None:
    pending, payload = pending_import(step), step.payload or {}
    service = payload["service"]
    stored = pending.pieces.filter(file__in=payload["researchers"], document=step.stage).values("file")
    people = pending.study.researchers.filter(id__in=payload["researchers"]).exclude(id__in=stored).order_by("id")

    def fetch(researcher: Researcher) -> None:
        identifier = researcher.orcid or researcher.openalex_id
        source = Source(f"{service} {identifier}", f"{service} profile", checked([_profile(researcher, service)]))
        with transaction.atomic():
            pieces.save_source(pending, (researcher.id, step.stage), source)

    if cause := ask_each(step, people, fetch):
        _report_gap(pending, step, service, f"{cause}, so some researchers’ works are missing; fetch again for those")


@repeatable
def fetch_roster(step: Step) -> None:
    pending, payload = pending_import(step), step.payload or {}
    name = f"OpenAlex authors at {payload['ror']}"
    while payload["cursor"]:
        try:
            people, cursor = openalex.authors_at(payload["ror"], payload["fewest_works"], payload["cursor"])
            if cursor and payload["page"] == _MOST_ROSTER_PAGES:
                raise Unavailable(f"OpenAlex lists more than {100 * _MOST_ROSTER_PAGES:,} authors")
        except Unavailable as outage:
            _report_gap(pending, step, name, f"{wait_or_give_up(step, outage)}, so the roster is not complete")
            return
        items: list[Item] = [*people] if people or payload["page"] > 1 else [Skipped("", "OpenAlex knows of none")]
        payload |= {"cursor": cursor, "page": payload["page"] + 1}
        with transaction.atomic():
            pieces.save_source(pending, (1, 0), Source(name, "OpenAlex", checked(items)))
            Step.objects.filter(id=step.id).update(payload=payload, attempts=1)


def has_gaps(pending: Import) -> bool:
    return pending.pieces.filter(file=_GAPS).exists()


def _profile(researcher: Researcher, service: str) -> Item:
    ids = researcher.orcid, researcher.openalex_id
    works = orcid.works_of(researcher.orcid) if service == orcid.NAME else openalex.works_of(*ids)
    if works is None:
        return Skipped("", f"{service} has no public record with this iD")
    person = Person(id=researcher.key, works=works)
    if researcher.name in ids:
        person.name = orcid.name_of(researcher.orcid) if service == orcid.NAME else openalex.name_of(*ids)
        person.orcid, person.openalex_id = ids
    elif not works:
        return Note("", f"{service} lists no works")
    return person


def _report_gap(pending: Import, step: Step, name: str, cause: str) -> None:
    """Once for each service, at the head of the report."""
    if not pending.pieces.filter(file=_GAPS, document=step.stage).exists():
        pieces.save_source(pending, (_GAPS, step.stage), Source(name, "", [Skipped("", cause)]))
