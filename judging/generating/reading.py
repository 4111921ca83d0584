"""Analysing the texts of those researchers whose publications changed since the last generation."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator

import orjson
from django.db.models import Exists, F, Func, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Collate

from expertise.models.records import Authorship, Researcher
from judging.models.analyses import StoredAnalysis
from judging.models.generations import Generation
from recommenders.records import Bibliography, Publication
from recommenders.text.analysis import Analysis, analyse

_FIELDS = ["keywords" if name == "keywords" else f"publication__{name}" for name in Publication._fields]


def counted_authorships(settings: dict, researchers: list[int]) -> QuerySet[Authorship]:
    """Those that pass the study's filters. A paper whose type or year is unknown always does."""
    authorships = Authorship.objects.filter(researcher__in=researchers)
    if types := settings["publication_types"]:
        authorships = authorships.filter(publication__type__in=[*types, ""])
    for bound, lookup in (("first_year", "publication__year__gte"), ("last_year", "publication__year__lte")):
        if settings[bound] is not None:
            authorships = authorships.filter(Q(publication__year=None) | Q(**{lookup: settings[bound]}))
    return authorships


def read_bibliographies(settings: dict, languages: dict[int, str]) -> dict[int, Bibliography]:
    """Of the researchers whose languages are given. The order of publications owes nothing to that of their import."""
    publications = defaultdict(list)
    for researcher, *record in counted_authorships(settings, list(languages)).values_list("researcher", *_FIELDS):
        publications[researcher].append(Publication(*record))
    return {
        researcher: Bibliography(sorted(publications[researcher], key=lambda p: (-(p.year or 0), p[1:5])), language)
        for researcher, language in languages.items()
    }


def lock_researchers(researchers: list[int]) -> dict[int, str]:
    """The languages of those who are still in the study. None can be deleted until this step has committed."""
    held = Researcher.objects.raw(
        "SELECT id, language FROM expertise_researcher WHERE id = ANY(%s) ORDER BY id FOR KEY SHARE", [researchers]
    )
    return {researcher.id: researcher.language for researcher in held}


def read_researchers(generation: Generation, researchers: list[int]) -> Iterator[tuple[Analysis, set[int]]]:
    """Each one's analysis, and the ids of their publications that are counted with an earlier co-author."""
    languages = lock_researchers(researchers)
    digests, elsewhere = _survey(generation, languages)
    stored = StoredAnalysis.objects.filter(researcher__in=list(languages), digest__in=digests.values())
    for researcher, data in stored.values_list("researcher", "data"):
        del languages[researcher]
        yield Analysis.from_bytes(bytes(data)), elsewhere[researcher]

    fresh = []
    for researcher, bibliography in read_bibliographies(generation.settings, languages).items():
        analysis = analyse(bibliography)
        papers = [[paper.id, paper.title, paper.year] for paper in bibliography.publications]
        fresh.append(StoredAnalysis(pk=researcher, digest=digests[researcher], data=analysis.to_bytes(), papers=papers))
        yield analysis, elsewhere[researcher]
    StoredAnalysis.objects.filter(researcher__in=list(languages)).delete()
    StoredAnalysis.objects.bulk_create(fresh)


def _survey(generation: Generation, languages: dict[int, str]) -> tuple[dict[int, str], dict[int, set[int]]]:
    """Each researcher's digest and shared publications. The database takes the texts' checksums, and sends no text."""
    earlier = Authorship.objects.alias(key=Collate("researcher__key", "C")).filter(
        publication=OuterRef("publication"), key__lt=OuterRef("researcher__key")
    )
    checksum = Func(*map(F, _FIELDS), template="md5(ROW(%(expressions)s)::text)", output_field=TextField())
    rows = counted_authorships(generation.settings, list(languages)).annotate(checksum=checksum, shared=Exists(earlier))
    checksums, elsewhere = defaultdict(list), defaultdict(set)
    for researcher, publication, text, shared in rows.values_list("researcher", "publication", "checksum", "shared"):
        checksums[researcher].append(text)
        if shared:
            elsewhere[researcher].add(publication)
    digests = {
        researcher: hashlib.sha256(
            orjson.dumps([researcher, language, generation.versions, sorted(checksums[researcher])])
        ).hexdigest()
        for researcher, language in languages.items()
    }
    return digests, elsewhere
