"""Storing and freezing pools."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from expertise.bulk import copy_rows, reserve_ids
from judging.models.invitations import Invitation
from judging.models.pools import Pool, PooledTag


class PoolDraft(NamedTuple):
    researcher_id: int
    profile_id: int
    tags: Sequence[tuple[str, str]]  # Id and text, in the shuffled order of the page. With none, there is no pool.


@transaction.atomic
def store_pools(drafts: Sequence[PoolDraft], *, follow_up: bool = False) -> int:
    """Replaces the pools that nobody has been given yet, and returns how many it stored.

    A follow-up opens the next round for those who finished their last, and for nobody else.
    """
    researchers = [draft.researcher_id for draft in drafts]
    # The row locks make a link that is handed out now wait for the new pool, or us for the freeze.
    lock_pools(Invitation.objects.filter(researcher__in=researchers))
    frozen = Pool.objects.filter(researcher__in=researchers, frozen_at__isnull=False).order_by("round")
    last = {person: (number, end) for person, number, end in frozen.values_list("researcher", "round", "finished_at")}
    if follow_up:
        rounds = {person: number + 1 for person, (number, finished) in last.items() if finished}
    else:
        rounds = {person: 1 for person in researchers if person not in last}

    replaced = list(Pool.objects.filter(researcher__in=list(rounds), frozen_at=None).values_list("id", flat=True))
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM judging_pooledtag WHERE pool_id = ANY(%s)", [replaced])
        cursor.execute("DELETE FROM judging_pool WHERE id = ANY(%s)", [replaced])

    kept = [draft for draft in drafts if draft.researcher_id in rounds and draft.tags]
    pools = list(zip(reserve_ids(Pool, len(kept)), kept, strict=True))
    copy_rows(
        Pool,
        ["id", "researcher_id", "round", "profile_id"],
        ((key, draft.researcher_id, rounds[draft.researcher_id], draft.profile_id) for key, draft in pools),
    )
    copy_rows(
        PooledTag,
        ["pool_id", "position", "tag", "text"],
        ((key, position, *tag) for key, draft in pools for position, tag in enumerate(draft.tags)),
    )
    Invitation.objects.bulk_create([Invitation(researcher_id=d.researcher_id) for d in kept], ignore_conflicts=True)
    return len(kept)


@transaction.atomic
def freeze_pools(invitations: QuerySet[Invitation], *, up_to_round: int | None = None) -> None:
    """From now on no generation replaces these researchers' pools."""
    pools = Pool.objects.filter(researcher__in=lock_pools(invitations), frozen_at=None)
    (pools.filter(round__lte=up_to_round) if up_to_round else pools).update(frozen_at=timezone.now())


@transaction.atomic
def hand_out(invitations: QuerySet[Invitation]) -> None:
    """Their links are leaving by other means than our mail."""
    freeze_pools(invitations)
    pools = Pool.objects.filter(researcher__in=invitations.values("researcher"), frozen_at__isnull=False)
    pools.filter(exported_at=None).update(exported_at=timezone.now())


def lock_pools(invitations: QuerySet[Invitation]) -> list[int]:
    """Keeps others from replacing or freezing these pools, but not from saving ratings. Gives their researchers."""
    locked = invitations.order_by("id").select_for_update(of=["self"], no_key=True)
    return list(locked.values_list("researcher", flat=True))
