"""How much text a study has to make tags from, and where it lacks some."""

from typing import Any

from django.db import connection, transaction

from expertise.jobs.presence import worker_running
from expertise.locks import locked
from expertise.models.coverage import Coverage
from expertise.models.studies import Study

# About fifteen titles, or one abstract. With less, a pool of 60 is short or mostly poor.
ENOUGH_WORDS = 150
_BYTES_A_WORD = 7

_COUNTS = """count(*) AS publications, count(*) FILTER (WHERE abstract) AS abstract,
             count(*) FILTER (WHERE keywords) AS keywords, count(*) FILTER (WHERE doi) AS doi"""
_STATEMENT = f"""
    WITH pair AS MATERIALIZED (
        SELECT p.id, a.researcher_id, p.publisher, p.abstract <> '' AS abstract, a.keywords <> '{{}}' AS keywords,
               p.doi <> '' AS doi,
               octet_length(p.title) + octet_length(p.abstract) + octet_length(array_to_string(a.keywords, ' ')) AS size
        FROM expertise_publication p JOIN expertise_authorship a ON a.publication_id = p.id WHERE p.study_id = %(study)s
    ), paper AS MATERIALIZED (
        SELECT min(publisher) AS publisher, bool_or(abstract) AS abstract, bool_or(keywords) AS keywords,
               bool_or(doi) AS doi
        FROM pair GROUP BY id
    ), paper_in_area AS (
        SELECT r.area, bool_or(abstract) AS abstract, bool_or(keywords) AS keywords, bool_or(doi) AS doi
        FROM pair JOIN expertise_researcher r ON r.id = pair.researcher_id GROUP BY r.area, pair.id
    ), person AS (
        SELECT r.id, count(pair.id) AS publications, coalesce(sum(size), 0) / {_BYTES_A_WORD} AS words
        FROM expertise_researcher r LEFT JOIN pair ON pair.researcher_id = r.id WHERE r.study_id = %(study)s
        GROUP BY r.id
    )
    SELECT
        (SELECT row_to_json(total) FROM (SELECT {_COUNTS} FROM paper) total),
        (SELECT json_agg(areas) FROM (
            SELECT area AS name, {_COUNTS} FROM paper_in_area GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 200) areas),
        (SELECT json_agg(publishers) FROM (
            SELECT publisher AS name, {_COUNTS} FROM paper GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 25) publishers),
        (SELECT json_agg(ARRAY[id, publications, words] ORDER BY words, id) FROM person WHERE words < {ENOUGH_WORDS})
"""


def summarise(study: Study) -> dict[str, Any]:
    """What templates/importing/coverage_summary.html shows."""
    if (coverage := current(study)) is None:
        return {"counting": True}
    thin = coverage.thin or []
    return {**(coverage.figures or {}), "thin_count": len(thin), "thin": name_researchers(study, thin[:10])}


def name_researchers(study: Study, thin: list[list[int]]) -> list[dict[str, Any]]:
    people = study.researchers.only("name", "area", "study").in_bulk([row[0] for row in thin])
    return [{"researcher": people[id], "publications": n, "words": words} for id, n, words in thin if id in people]


def current(study: Study, *, on_worker: bool = False) -> Coverage | None:
    """None while a worker counts. An enrichment changes the counts all the time, so they wait until it has ended."""
    rows = list(study.coverages.order_by("id"))
    counted = [row for row in rows if row.figures]
    if len(rows) == len(counted) == 1:
        return counted[0]
    is_changing = study.jobs.running().filter(kind="enrichment").exists()
    if is_changing and counted:
        return counted[-1]
    if not (on_worker or study.is_small) and worker_running():
        if len(rows) == len(counted):
            recount_later(study)
        return None
    with connection.cursor() as cursor:
        cursor.execute(_STATEMENT, {"study": study.id})
        total, areas, publishers, thin = cursor.fetchone()
    with transaction.atomic():
        if not is_changing:
            Coverage.objects.filter(id__in=[row.id for row in rows]).delete()
        return study.coverages.create(figures={"total": total, "areas": areas, "publishers": publishers}, thin=thin)


def recount_later(study: Study) -> None:
    study.coverages.create()


def recount_changed() -> None:
    """One worker at a time, since a large study's count outlasts the scheduler's tick."""
    with locked("coverage", wait=False) as alone:
        changed = Study.objects.filter(id__in=Coverage.objects.filter(figures__isnull=True).values("study"))
        for study in changed if alone else ():
            current(study, on_worker=True)
