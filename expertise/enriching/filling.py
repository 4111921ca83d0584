"""Writes what the services found into the fields that are empty, and records which service it was."""

from collections.abc import Iterable

from django.db import transaction

from expertise.coverage import recount_later
from expertise.importing import titles
from expertise.importing.batch import lock_records
from expertise.importing.writing import derive_keywords, derive_publications
from expertise.models.enrichment import Suggestion
from expertise.models.records import Publication
from expertise.models.studies import Study
from expertise.readers import limits
from expertise.records import Work
from expertise.studies import log_event

FIELDS = ("doi", "abstract", "publisher")


@transaction.atomic
def fill(study: Study, found: Iterable[tuple[Publication, Work]], service: str) -> None:
    lock_records(study)
    for asked, work in found:
        # An import may have changed it while the service was asked.
        publication = study.publications.filter(id=asked.id, title=asked.title, doi=asked.doi).first()
        if not publication:
            continue
        if not publication.doi:
            publication.suggestions.all().delete()
            publication = _join_twin(study, publication, work.doi)
        missing = [name for name in FIELDS if getattr(work, name) and not getattr(publication, name)]
        for name in missing:
            setattr(publication, name, getattr(work, name)[: limits.ABSTRACT_CHARACTERS])
            publication.origins[name] = service
        if missing:
            publication.save(update_fields=[*missing, "origins"])
        if work.keywords:
            keywords = work.keywords[: limits.KEYWORDS]
            publication.authorships.filter(keywords=[]).update(keywords=keywords, keywords_origin=service)


@transaction.atomic
def settle_suggestions(study: Study, accepted: list[int], dismissed: list[int], by: object) -> int:
    """Returns how many DOIs were accepted."""
    suggestions = Suggestion.objects.open_in(study)
    suggestions.filter(id__in=dismissed).update(dismissed=True)
    chosen = list(suggestions.filter(id__in=accepted).select_related("publication"))
    if chosen:
        fill(study, [(each.publication, Work(**each.work)) for each in chosen], "Crossref")
        log_event(study, by, f"Accepted {len(chosen):,} suggested DOIs.")
        recount_later(study)
    return len(chosen)


def _join_twin(study: Study, publication: Publication, doi: str) -> Publication:
    """The DOI may show that a co-author's record, with another year or spelling, is of the same paper."""
    grams = titles.trigrams(publication.title)
    rivals = study.publications.filter(doi=doi).order_by("id")
    twin = next((each for each in rivals if titles.similarity(grams, titles.trigrams(each.title)) >= 0.6), None)
    if not twin:
        return publication
    kept = dict(twin.authorships.values_list("researcher", "id"))
    for authorship in publication.authorships.filter(researcher__in=list(kept)):
        authorship.records.update(authorship=kept[authorship.researcher_id])
    publication.authorships.exclude(researcher__in=list(kept)).update(publication=twin)
    publication.delete()
    derive_publications([twin.id])
    derive_keywords(kept.values())
    twin.refresh_from_db()
    return twin
