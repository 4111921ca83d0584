"""Keeping the index current. Nothing has to tell it of a change: it compares the study with what it last saw."""

import math
import time
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from expertise.bulk import copy_rows
from expertise.locks import locked
from expertise.models.records import Researcher
from expertise.models.studies import Study
from judging.traces import traces_of_change
from search.index.rows import index_publications, index_tags
from search.index.vectors import plain_tsvector
from search.models import Expert, ExpertTag, FullText, Heading, Index, WordProfile

# Raise it when terms or rows are made differently, and every index is rebuilt.
VERSION = 2
BATCH = 20
SAMPLE = 4000
SEARCHED_TABLES = (Expert, ExpertTag, Heading, FullText)
TABLES = (*SEARCHED_TABLES, WordProfile)

# A new value means that the index is behind.
STAMP = """
    SELECT concat_ws(' ', %(version)s,
        (SELECT concat(count(*), '/', max(id)) FROM expertise_researcher WHERE study_id = %(study)s),
        (SELECT max(id) FROM judging_generation WHERE study_id = %(study)s AND finished_at IS NOT NULL))
"""
STATES = """
    SELECT r.id, r.name, papers.count, newest.id,
           md5(concat(%(version)s, r.name, papers.digest)),
           concat(%(version)s, '/', newest.id, ARRAY(SELECT id FROM judging_pool WHERE researcher_id = r.id ORDER BY 1))
    FROM (SELECT * FROM expertise_researcher WHERE study_id = %(study)s AND id > %(after)s
          ORDER BY id LIMIT %(batch)s) r
    CROSS JOIN LATERAL (
        SELECT count(*), sum(hashtextextended(
            concat_ws('|', a.id, a.keywords, p.id, p.year, p.title, p.title_en, p.venue, p.abstract), 0)) digest
        FROM expertise_authorship a JOIN expertise_publication p ON p.id = a.publication_id
        WHERE a.researcher_id = r.id) papers
    CROSS JOIN LATERAL (
        SELECT max(p.id) id FROM judging_profile p JOIN judging_generation g ON g.id = p.generation_id
        WHERE p.researcher_id = r.id AND g.finished_at IS NOT NULL AND NOT g.follow_up) newest
    ORDER BY r.id
"""
FREQUENCIES = """
    WITH sample AS (
        SELECT coalesce(f.vector, h.vector) vector
        FROM (SELECT * FROM search_heading WHERE study_id = %(study)s ORDER BY hashtext(vector::text) LIMIT %(size)s) h
        LEFT JOIN search_fulltext f ON f.researcher_id = h.researcher_id AND f.authorship_id = h.authorship_id)
    SELECT term, round(count(*) / (SELECT count(*) FROM sample)::numeric, 5)::float
    FROM sample, unnest(tsvector_to_array(vector)) term
    WHERE term !~ '^@' GROUP BY term HAVING count(*) > 1 ORDER BY count(*) DESC, term LIMIT %(size)s
"""


class State(NamedTuple):
    researcher: int
    name: str
    publications: int
    profile: int | None
    publications_digest: str
    tags_digest: str


def update_index(study: Study, seconds: float = math.inf) -> bool:
    """Does a batch, and more until the index is current or the time is up. False if there was nothing to do.

    If another process is at it, there is nothing to do.
    """
    deadline = time.monotonic() + seconds
    with locked(f"index {study.id}", wait=False) as got:
        worked = got and _advance(study)
        while worked and time.monotonic() < deadline and _advance(study):
            pass
    return worked


def share_indexed(study: Study) -> float | None:
    """How much of the study has been gone through, if the index is known to be behind."""
    index = Index.objects.filter(study=study, stamp=_stamp(study)).values_list("cursor", "behind").first()
    cursor, behind = index or (0, True)
    return study.researchers.filter(id__lte=cursor).count() / max(study.researchers.count(), 1) if behind else None


@transaction.atomic
def _advance(study: Study) -> bool:
    index, _ = Index.objects.defer("frequencies").get_or_create(study=study)
    stamp = _stamp(study)
    # Only a certain change restarts a sweep, or frequent events would keep its last researchers waiting.
    if stamp != index.stamp or (index.cursor is None and _hints(study) != index.hints):
        index.behind |= stamp != index.stamp
        index.stamp, index.hints, index.cursor = stamp, _hints(study), 0
    elif index.cursor is None:
        return False

    with connection.cursor() as cursor:
        # Filing new entries touches pages all over a large inverted index, so many are filed at once.
        cursor.execute("SET LOCAL gin_pending_list_limit = '32MB'")
        cursor.execute(STATES, {"version": VERSION, "study": study.id, "after": index.cursor, "batch": BATCH})
        states = [State(*row) for row in cursor]
    if states:
        index.behind |= _reindex(study, states)
        index.cursor = states[-1].researcher
    else:
        if index.behind:
            _finish(index)
        index.cursor, index.behind = None, False
    index.save()
    return True


def _stamp(study: Study) -> str:
    with connection.cursor() as cursor:
        cursor.execute(STAMP, {"version": VERSION, "study": study.id})
        return cursor.fetchone()[0]


def _hints(study: Study) -> str:
    """New ones mean that the index may be behind. With the day in them, even a change in a database shell is found."""
    return f"{timezone.now().date()} {traces_of_change(study)}"


def _reindex(study: Study, states: list[State]) -> bool:
    experts = Expert.objects.filter(researcher__in=[state.researcher for state in states])
    papers_seen = set(experts.values_list("researcher", "publications_digest"))
    tags_seen = set(experts.values_list("researcher", "tags_digest"))
    papers = [s.researcher for s in states if (s.researcher, s.publications_digest) not in papers_seen]
    tags = {s.researcher: s.profile for s in states if (s.researcher, s.tags_digest) not in tags_seen}
    if not papers and not tags:
        return False
    index_publications(study.id, papers)
    index_tags(study.id, tags)
    experts.delete()
    copy_rows(
        Expert,
        ["study_id", "researcher_id", "vector", "publications", "publications_digest", "tags_digest"],
        (
            (study.id, s.researcher, plain_tsvector(s.name), s.publications, s.publications_digest, s.tags_digest)
            for s in states
        ),
    )
    return True


def _finish(index: Index) -> None:
    # Someone who withdrew while their batch was being written left rows that their erasure could not see.
    gone = Expert.objects.filter(~Exists(Researcher.objects.filter(id=OuterRef("researcher"))), study=index.study_id)
    if orphans := list(gone.values_list("researcher", flat=True)):
        for model in TABLES:
            model.objects.filter(researcher__in=orphans).delete()
    with connection.cursor() as cursor:
        for model in SEARCHED_TABLES:
            # Every search reads through the entries that the inverted index has not filed yet.
            cursor.execute("SELECT gin_clean_pending_list(%s)", [model._meta.indexes[0].name])
            cursor.execute(f"ANALYZE {model._meta.db_table} (study_id, researcher_id)")
        cursor.execute(FREQUENCIES, {"study": index.study_id, "size": SAMPLE})
        index.frequencies = dict(cursor.fetchall())
