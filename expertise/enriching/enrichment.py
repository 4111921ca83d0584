"""What workers do for `enrich`. Each phase is planned when the one before has ended, as it needs that one's DOIs."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from hashlib import sha256
from typing import Any

import orjson
from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, Exists, OuterRef, Q
from django.urls import reverse

from expertise.enriching.filling import fill
from expertise.enriching.outages import ask_each
from expertise.enriching.starting import cut
from expertise.enriching.validating import describes, judge_hits
from expertise.importing import titles
from expertise.jobs.planning import add_stage, repeatable
from expertise.models.enrichment import Answer, Suggestion
from expertise.models.jobs import Job, Step
from expertise.models.records import Authorship, Publication
from expertise.models.studies import Study
from expertise.records import Work
from expertise.services import crossref, europepmc, openalex


@dataclass(frozen=True)
class Phase:
    service: str
    name: str
    wanted: Q
    # A step should take seconds, so that mail and other jobs get their turn.
    step_size: int
    # None for the search, which has no DOI to look up.
    look_up: Callable[[list[str]], list[Work]] | None = None
    request_size: int = 1


_HAS_DOI, _NO_ABSTRACT = ~Q(doi=""), Q(abstract="")
_NO_KEYWORDS = Q(Exists(Authorship.objects.filter(publication=OuterRef("id"), keywords=[])))
# OpenAlex is last because its abstracts are rebuilt from an index, and its budget may end for the day.
PHASES = (
    Phase("crossref", crossref.NAME, Q(doi=""), 10),
    Phase("europepmc", europepmc.NAME, _HAS_DOI & (_NO_ABSTRACT | _NO_KEYWORDS), 200, europepmc.look_up, 25),
    Phase("crossref", crossref.NAME, _HAS_DOI & _NO_ABSTRACT, 40, crossref.look_up),
    Phase("openalex", openalex.NAME, _HAS_DOI & (_NO_ABSTRACT | Q(publisher="")), 300, openalex.look_up, 100),
)
_MISMATCHES_KEPT = 100


def plan(step: Step) -> None:
    job, number = step.job, (step.payload or {})["phase"]
    if number == 0:
        job.result = {"before": _count_filled(job.study)}
        job.save(update_fields=["result"])
    if number == len(PHASES):
        return _sum_up(job)
    phase = PHASES[number]
    if phase.service in job.params["services"]:
        ids = list(job.study.publications.filter(phase.wanted).order_by("id").values_list("id", flat=True))
        label = f"Asking {phase.name} {'about the DOIs' if phase.look_up else 'for the missing DOIs'}"
        add_stage(job, label, ask, ({"phase": number, "ids": batch} for batch in cut(ids, phase.step_size)))
    add_stage(job, "Finding what is missing", plan, [{"phase": number + 1}])


@repeatable
def ask(step: Step) -> bytes | None:
    """Returns why some questions went unanswered, and which publications have another work's DOI."""
    payload, study = step.payload or {}, step.job.study
    phase = PHASES[payload["phase"]]
    publications = list(study.publications.filter(phase.wanted, id__in=payload["ids"]).order_by("id"))
    pairs = Authorship.objects.filter(publication__in=publications).values_list("publication")
    owners = dict(pairs.annotate(names=ArrayAgg("researcher__name", order_by="researcher")))
    mismatched: list[int] = []
    if phase.look_up:
        cause = _look_up_all(step, phase, {publication.doi for publication in publications})
        mismatched = _use_answers(study, phase, publications, owners)
    else:
        searchable = (publication for publication in publications if not titles.is_generic(publication.title))
        cause = ask_each(step, searchable, lambda each: _find_doi(study, each, owners.get(each.id, [])))
    return orjson.dumps([cause, mismatched]) if cause or mismatched else None


def _find_doi(study: Study, publication: Publication, owners: list[str]) -> None:
    parts = (publication.title[:400], *(publication.authors or owners)[:3], publication.venue[:200], publication.year)
    reference = ", ".join(str(part)[:400] for part in parts if part)
    question = sha256(reference.encode()).hexdigest()
    hits = _recall(crossref.NAME, {question}).get(question)
    if hits is None:
        _remember(crossref.NAME, {question: (hits := crossref.search(reference))})
    sure, doubtful = judge_hits(publication, owners, hits)
    if sure:
        _remember(crossref.NAME, {sure.doi: [sure]})
        fill(study, [(publication, sure)], crossref.NAME)
    elif doubtful and study.publications.filter(id=publication.id).exists():
        suggestions = [Suggestion(publication=publication, doi=hit.doi, work=asdict(hit)) for hit in doubtful]
        Suggestion.objects.bulk_create(suggestions, ignore_conflicts=True)


def _look_up_all(step: Step, phase: Phase, dois: set[str]) -> str:
    def look_up(batch: list[str]) -> None:
        works = phase.look_up(batch) if phase.look_up else []
        _remember(phase.name, {doi: [work for work in works if work.doi == doi] for doi in batch})

    known = Answer.objects.filter(service=phase.name, question__in=dois).values_list("question", flat=True)
    return ask_each(step, cut(sorted(dois.difference(known)), phase.request_size), look_up)


def _use_answers(study: Study, phase: Phase, publications: list[Publication], owners: dict[int, Any]) -> list[int]:
    answers = _recall(phase.name, {publication.doi for publication in publications})
    found, mismatched = [], []
    for publication in publications:
        works = answers.get(publication.doi, [])
        fitting = [work for work in works if describes(publication, owners.get(publication.id, []), work)]
        found += [(publication, work) for work in fitting]
        if works and not fitting:
            mismatched.append(publication.id)
    if found:
        fill(study, found, phase.name)
    return mismatched


def _recall(service: str, questions: set[str]) -> dict[str, list[Work]]:
    answers = Answer.objects.filter(service=service, question__in=questions).values_list("question", "works")
    return {question: [Work(**work) for work in works] for question, works in answers}


def _remember(service: str, answers: dict[str, list[Work]]) -> None:
    rows = [Answer(service=service, question=key, works=list(map(asdict, works))) for key, works in answers.items()]
    Answer.objects.bulk_create(rows, ignore_conflicts=True)


def _count_filled(study: Study) -> dict[str, int]:
    counts = study.publications.aggregate(
        DOIs=Count("id", filter=Q(origins__has_key="doi")), abstracts=Count("id", filter=Q(origins__has_key="abstract"))
    )
    filled = Authorship.objects.filter(publication__study=study).exclude(keywords_origin="")
    return {**counts, "sets of keywords": filled.values("publication").distinct().count()}


def _sum_up(job: Job) -> None:
    outputs = [
        orjson.loads(bytes(data)) for data in job.steps.values_list("data", flat=True).exclude(data=None) if data
    ]
    mismatched = sorted({id for _, ids in outputs for id in ids})
    before = job.result["before"]
    added = ", ".join(f"{max(0, count - before[name]):,} {name}" for name, count in _count_filled(job.study).items())
    job.result = {
        "summary": f"Added {added}.",
        "url": reverse("enrich", args=[job.study.slug]),
        "gaps": sorted({cause for cause, _ in outputs if cause}),
        "mismatches": len(mismatched),
        "mismatched": mismatched[:_MISMATCHES_KEPT],
    }
    job.save(update_fields=["result"])
