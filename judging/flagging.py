"""Respondents whose grades deserve a second look. They are marked, and never dropped unasked."""

from datetime import timedelta

from django.db.models import Count, Q, QuerySet

from judging.models.pools import Pool

FEWEST_GRADES = 10
FASTEST_PACE = timedelta(seconds=1)


def flag_pools(pools: QuerySet[Pool]) -> None:
    graded = Q(tags__judgment__grade__isnull=False)
    counted = pools.filter(finished_at__isnull=False).annotate(
        rated=Count("tags", filter=graded), grades=Count("tags__judgment__grade", distinct=True)
    )
    changed = []
    for pool in counted:
        enough = pool.rated >= FEWEST_GRADES
        # Imported judgments may come without times, and then no time seems to have passed.
        taken = pool.finished_at - pool.opened_at if pool.finished_at and pool.opened_at else None
        flags = (enough and pool.grades == 1, enough and bool(taken and taken < FASTEST_PACE * pool.rated))
        if flags != (pool.one_grade, pool.too_fast):
            pool.one_grade, pool.too_fast = flags
            changed.append(pool)
    Pool.objects.bulk_update(changed, ["one_grade", "too_fast"], batch_size=500)
