from django.db import transaction
from django.utils import timezone

from judging.flagging import flag_pools
from judging.models.pools import Pool


@transaction.atomic
def finish_pool(pool: Pool) -> None:
    """The first time stands."""
    this = Pool.objects.filter(id=pool.id)
    this.filter(finished_at=None).update(finished_at=timezone.now())
    flag_pools(this)
