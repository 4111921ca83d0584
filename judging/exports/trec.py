"""The test collection as trec_eval reads it."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from django.db import connection

from expertise.errors import Refusal
from judging.exports.selection import Selection
from judging.exports.tables import guard
from judging.models.generations import Ranking
from judging.models.pools import GAINS, Judgment

Sections = Iterator[tuple[str, str]]
"""Text, each piece with the name of the file that it goes to when there is a file each."""


def qrels_by_researcher(selection: Selection) -> Sections:
    judgments = Judgment.objects.of(selection.pools).latest_per_tag()
    rows = judgments.values_list("pooled_tag__pool__researcher__key", "pooled_tag__tag", "grade")
    for key, theirs in groupby(rows.iterator(20_000), itemgetter(0)):
        yield key, "".join([f"{key} 0 {tag} {GAINS[grade]}\n" for _, tag, grade in theirs if grade])


def qrels(selection: Selection) -> Iterator[str]:
    return (text for _, text in qrels_by_researcher(selection))


def runs_by_recommender(selection: Selection) -> Sections:
    """Scores count down to 1, because trec_eval would reorder the ties in the recommenders' own."""
    rankings = Ranking.objects.pooled(selection.study)
    if selection.recommender:
        require_recommender(selection)
        rankings = rankings.filter(recommender=selection.recommender)
    rankings = rankings.filter(profile__researcher__in=selection.researchers)
    for name, key, tags in rankings.values_list("recommender", "profile__researcher__key", "tags").iterator(2000):
        top = len(tags) + 1
        yield name, "".join([f"{key} Q0 {tag} {rank} {top - rank} {name}\n" for rank, tag in enumerate(tags, 1)])


def runs(selection: Selection) -> Iterator[str]:
    return (text for _, text in runs_by_recommender(selection))


def require_recommender(selection: Selection) -> None:
    """One that was asked for tags and had none is known too, and its run is empty."""
    asked = {name for each in selection.study.generations.all() for name in each.settings.get("recommenders", ())}
    if selection.recommender not in asked:
        rankings = Ranking.objects.filter(profile__researcher__study=selection.study)
        known = sorted(asked.union(rankings.values_list("recommender", flat=True).distinct()))
        if selection.recommender not in known:
            advice = f"There are: {', '.join(known)}." if known else "Run `generate` first."
            raise Refusal(f"This study has no recommender “{selection.recommender}”. {advice}")


def tags(selection: Selection) -> Iterator[str]:
    """Every tag in the qrels and runs, as most pools show it, or else as most rankings spell it."""
    pools, parameters = selection.pools.values("id", "profile").query.sql_with_params()
    with connection.chunked_cursor() as cursor:
        cursor.execute(
            f"""WITH pool (id, profile_id) AS ({pools}), spelling AS (
                    SELECT tag, text, true AS pooled FROM judging_pooledtag JOIN pool ON pool.id = pool_id
                    UNION ALL
                    SELECT key, value ->> 0, false
                    FROM judging_profile profile JOIN pool ON profile_id = profile.id, jsonb_each(profile.tags))
                SELECT DISTINCT ON (tag COLLATE "C") tag, text FROM spelling GROUP BY tag, text, pooled
                ORDER BY tag COLLATE "C", pooled DESC, count(*) DESC, text COLLATE "C" """,
            parameters,
        )
        while rows := cursor.fetchmany(20_000):
            yield "".join([f"{tag}\t{guard(' '.join(text.split()))}\n" for tag, text in rows])
