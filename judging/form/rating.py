"""Saving ratings. This is the busiest path in Perito, so it is one statement and one commit."""

import re
import time
from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakSet

from django.db import connection

from expertise.models.studies import last_open_date
from judging.flagging import flag_pools
from judging.models.pools import Judgment, Pool

_FIELD = re.compile(r"t([1-9][0-9]{0,17})")

# The lock on the invitation keeps a withdrawal from passing between the check and the write. Rows are written in
# a fixed order, so two batches cannot deadlock. Equal times fall to the higher grade, whichever arrives first.
# Planning it takes longer than running it, so each connection plans it once.
_PREPARE = """
SET plan_cache_mode = force_generic_plan;
PREPARE save_ratings (text, date, bigint[], smallint[], bigint[]) AS
WITH link AS (
    SELECT i.researcher_id, CASE
        WHEN i.revoked THEN 'revoked' WHEN s.closes_on < $2 THEN 'closed'
        WHEN i.consented_at IS NULL THEN 'unconsented' END AS obstacle
    FROM judging_invitation i
    JOIN expertise_researcher r ON r.id = i.researcher_id JOIN expertise_study s ON s.id = r.study_id
    WHERE i.token = $1 FOR KEY SHARE OF i
), given AS (
    SELECT x.*, (
        SELECT p.finished_at IS NOT NULL FROM judging_pooledtag t JOIN judging_pool p ON p.id = t.pool_id
        WHERE t.id = x.tag AND p.researcher_id = link.researcher_id AND p.frozen_at IS NOT NULL) AS finished
    FROM link, unnest($3, $4, $5) AS x (tag, grade, seq)
    WHERE link.obstacle IS NULL
), strange AS (SELECT tag FROM given WHERE finished IS NULL),
saved AS (
    INSERT INTO judging_judgment AS j (pooled_tag_id, grade, seq, created_at, updated_at)
    SELECT tag, grade, seq, now(), now() FROM given WHERE NOT EXISTS (SELECT FROM strange) ORDER BY tag
    ON CONFLICT (pooled_tag_id) DO UPDATE SET grade = excluded.grade, seq = excluded.seq, updated_at = now()
    WHERE (excluded.seq, coalesce(excluded.grade, 0)) > (j.seq, coalesce(j.grade, 0))
    RETURNING 1
)
SELECT obstacle, ARRAY(SELECT tag FROM strange), (SELECT count(*) FROM saved), researcher_id,
       EXISTS (SELECT FROM given WHERE finished)
FROM link
"""
_prepared: WeakSet[object] = WeakSet()


class Rating(NamedTuple):
    tag: int  # the pooled tag's key
    grade: int | None
    seq: int


class Outcome(NamedTuple):
    obstacle: str | None  # "unknown", "revoked", "closed" or "unconsented"
    strange: list[int]  # tags that are not this researcher's
    applied: int  # the others were repeats, or older than what is stored


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def field_name(pooled_tag: int) -> str:
    return f"t{pooled_tag}"


def tag_of_field(name: object) -> int | None:
    return int(match[1]) if isinstance(name, str) and (match := _FIELD.fullmatch(name)) else None


def save_ratings(token: str, ratings: Iterable[Rating]) -> Outcome:
    """Saves all of them or, given an obstacle or a strange tag, none."""
    latest = {rating.tag: rating for rating in sorted(ratings, key=lambda rating: (rating.seq, rating.grade or 0))}
    now = now_ms()
    with connection.cursor() as cursor:
        if connection.connection not in _prepared:
            cursor.execute(_PREPARE)
            _prepared.add(connection.connection)
        grades, seqs = [each.grade for each in latest.values()], [min(each.seq, now) for each in latest.values()]
        cursor.execute(
            "EXECUTE save_ratings (%s, %s, %s, %s::smallint[], %s)",
            [token, last_open_date(), list(latest), grades, seqs],
        )
        obstacle, strange, applied, researcher, finished = cursor.fetchone() or ("unknown", [], 0, None, False)
    if applied and finished:
        flag_pools(Pool.objects.filter(researcher=researcher))
    return Outcome(obstacle, strange, applied)


def stored_ratings(researcher_id: int) -> list[Rating]:
    judgments = Judgment.objects.filter(pooled_tag__pool__researcher=researcher_id)
    return [Rating(*row) for row in judgments.values_list("pooled_tag", "grade", "seq")]
