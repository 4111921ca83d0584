"""How far researchers have come. Each stage is defined once, for counts, filters and exports alike."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Case, Count, F, Q, QuerySet, Value, When

from expertise.models.records import Researcher
from expertise.models.studies import Study
from judging.models.mail import Message
from judging.models.pools import Pool

LABELS = {
    "unpooled": "No pool",
    "pooled": "Not invited",
    "invited": "Invited",
    "consented": "Consented",
    "started": "Started",
    "finished": "Finished",
    "flagged": "Flagged",
    "opted_out": "Opted out",
    "bounced": "Bounced",
}
# Someone's status is the first of these that they have reached.
STATUSES = ("finished", "opted_out", "started", "consented", "bounced", "invited", "pooled")


def stages(among: Sequence[int] | None = None) -> dict[str, Q]:
    """For each stage, the researchers who have reached it. Naming the few in question spares reading the rest."""
    pools, messages = Pool.objects.all(), Message.objects.all()
    if among is not None:
        pools, messages = pools.filter(researcher__in=among), messages.filter(invitation__researcher__in=among)

    def owning(some: QuerySet[Pool]) -> Q:
        return Q(id__in=some.values("researcher"))

    def receiving(some: QuerySet[Message]) -> Q:
        return Q(id__in=some.values("invitation__researcher"))

    return {
        "pooled": owning(pools),
        "invited": receiving(messages.handed_over())
        | owning(pools.filter(Q(exported_at__isnull=False) | Q(simulated=True))),
        "consented": Q(invitation__consented_at__isnull=False),
        "started": owning(pools.judged()),
        "finished": owning(pools.finished()),
        "flagged": owning(pools.flagged()),
        "opted_out": Q(invitation__opted_out=True),
        # A bounce counts until the address is corrected.
        "bounced": receiving(messages.filter(state=Message.State.BOUNCED, address=F("invitation__researcher__email"))),
    }


def status(among: Sequence[int] | None = None) -> Case:
    reached = stages(among)
    return Case(*(When(reached[name], then=Value(name)) for name in STATUSES), default=Value("unpooled"))


def funnel_by_area(study: Study) -> dict[str, Counter[str]]:
    counts = {name: Count("id", filter=reached) for name, reached in stages().items()}
    rows = Researcher.objects.filter(study=study).values_list("area").annotate(researchers=Count("id"), **counts)
    names = ["researchers", *counts]
    return {area: Counter(dict(zip(names, numbers, strict=True))) for area, *numbers in rows.order_by("area")}


def funnel(study: Study) -> Counter[str]:
    return sum(funnel_by_area(study).values(), Counter())
