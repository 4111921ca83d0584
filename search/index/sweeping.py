"""Keeping the index current. Nothing has to tell it of a change: it compares the study with what it last saw."""

import math
import time
from datetime import timedelta
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from expertise.bulk import copy_rows
from expertise.locks import locked
from expertise.models.jobs import Step
from expertise.models.records import Researcher
from expertise.models.studies import Study
from search.index.rows import index_publications, index_tags
from search.index.vectors import plain_tsvector
from search.models import Expert, ExpertTag, FullText, Heading, Index

# Raise it when terms or rows are made differently, and every index is rebuilt.
VERSION = 1
BATCH = 25
# Changes made behind Perito's back, as in a database shell, are found this soon.
ROUTINE_SWEEP = timedelta(hours=6)
SAMPLE = 4000
TABLES = (Expert, ExpertTag, Heading, FullText)

STAMP = """
    SELECT concat_ws(' ',
        (SELECT concat(count(*), '/', max(id)) FROM expertise_researcher WHERE study_id = %(study)s),
        (SELECT extract(epoch FROM max(ended_at)) FROM expertise_job WHERE study_id = %(study)s),
        (SELECT max(id) FROM expertise_event WHERE study_id = %(study)s),
        (SELECT max(id) FROM judging_generation WHERE study_id = %(study)s AND finished_at IS NOT NULL))
"""
STATES = """
    SELECT r.id, r.name, papers.count, newest.id,
           md5(concat(%(version)s, r.name, papers.digests)),
           concat(%(version)s, '/', newest.id, ARRAY(SELECT id FROM judging_pool WHERE researcher_id = r.id ORDER BY 1))
    FROM (SELECT * FROM expertise_researcher WHERE study_id = %(study)s AND id > %(after)s
          ORDER BY id LIMIT %(batch)s) r
    CROSS JOIN LATERAL (
        SELECT count(*), string_agg(
            md5(concat_ws('|', a.id, a.keywords, p.id, p.year, p.title, p.venue, p.abstract)), '' ORDER BY a.id) digests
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
        FROM (SELECT * FROM search_heading WHERE study_id = %(study)s ORDER BY hashint8(authorship_id) LIMIT %(size)s) h
        LEFT JOIN search_fulltext f ON f.researcher_id = h.researcher_id AND f.authorship_id = h.authorship_id)
    SELECT term, round(count(*) / (SELECT count(*) FROM sample)::numeric, 5)::float
    FROM sample, unnest(tsvector_to_array(vector)) term
    GROUP BY term HAVING count(*) > 1 ORDER BY count(*) DESC, term LIMIT %(size)s
"""


class State(NamedTuple):
    researcher: int
    name: str
    publications: int
    profile: int | None
    publications_digest: str
    tags_digest: str


def update_indexes(seconds: float) -> None:
    """A worker's turn at all studies. Imports and generations go first."""
    deadline = time.monotonic() + seconds
    for study in Study.objects.order_by("-id"):
        if time.monotonic() > deadline or Step.objects.ready().exists():
            return
        update_index(study, deadline - time.monotonic())


def update_index(study: Study, seconds: float = math.inf) -> None:
    """Works until the index is current or the time is up. If another process is at it, returns at once."""
    deadline = time.monotonic() + seconds
    with locked(f"index {study.id}", wait=False) as got:
        while got and _advance(study) and time.monotonic() < deadline:
            pass


def share_indexed(study: Study) -> float | None:
    """How much of the study has been gone through since it last changed; None once the index is current."""
    index = Index.objects.filter(study=study, stamp=_stamp(study)).values_list("cursor", "routine").first()
    cursor, routine = index or (0, False)
    if cursor is None or routine:
        return None
    return study.researchers.filter(id__lte=cursor).count() / max(study.researchers.count(), 1)


@transaction.atomic
def _advance(study: Study) -> bool:
    """One batch of a sweep. False if there was nothing to do."""
    index, _ = Index.objects.defer("frequencies").get_or_create(study=study)
    # A sweep under way is finished first, or frequent changes would keep its last researchers waiting.
    if index.cursor is None or index.routine:
        stamp = _stamp(study)
        if stamp != index.stamp:
            index.stamp, index.cursor, index.routine = stamp, 0, False
        elif index.cursor is None:
            if index.swept_at and timezone.now() - index.swept_at < ROUTINE_SWEEP:
                return False
            index.cursor, index.routine = 0, True

    with connection.cursor() as cursor:
        cursor.execute(STATES, {"version": VERSION, "study": study.id, "after": index.cursor, "batch": BATCH})
        states = [State(*row) for row in cursor]
    if states:
        index.changed |= _reindex(study, states)
        index.cursor = states[-1].researcher
    else:
        _end_sweep(index)
    index.save()
    return True


def _stamp(study: Study) -> str:
    with connection.cursor() as cursor:
        cursor.execute(STAMP, {"study": study.id})
        return f"{VERSION} {cursor.fetchone()[0]}"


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


def _end_sweep(index: Index) -> None:
    # Someone who withdrew while their batch was being written left rows that their erasure could not see.
    gone = Expert.objects.filter(~Exists(Researcher.objects.filter(id=OuterRef("researcher"))), study=index.study_id)
    if orphans := list(gone.values_list("researcher", flat=True)):
        for model in TABLES:
            model.objects.filter(researcher__in=orphans).delete()
    if index.changed:
        with connection.cursor() as cursor:
            for model in TABLES:
                # Every search reads through the entries that the inverted index has not filed yet.
                cursor.execute("SELECT gin_clean_pending_list(%s)", [model._meta.indexes[0].name])
                cursor.execute(f"ANALYZE {model._meta.db_table} (study_id, researcher_id)")
            cursor.execute(FREQUENCIES, {"study": index.study_id, "size": SAMPLE})
            index.frequencies = dict(cursor.fetchall())
    index.cursor, index.routine, index.changed, index.swept_at = None, False, False, timezone.now()
