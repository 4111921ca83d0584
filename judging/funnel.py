"""How far researchers have come. Each stage is defined once, for counts, filters and exports alike."""

from collections import Counter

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


def stages() -> dict[str, Q]:
    """For each stage, the researchers who have reached it."""

    def owning(pools: QuerySet[Pool]) -> Q:
        return Q(id__in=pools.values("researcher"))

    mailed = Message.objects.handed_over().filter(kind=Message.Kind.INVITATION)
    # A bounce counts until the address is corrected.
    bounced = Message.objects.filter(state=Message.State.BOUNCED, address=F("invitation__researcher__email"))
    return {
        "pooled": owning(Pool.objects.all()),
        "invited": Q(invitation__in=mailed.values("invitation"))
        | owning(Pool.objects.filter(Q(exported_at__isnull=False) | Q(simulated=True))),
        "consented": Q(invitation__consented_at__isnull=False),
        "started": owning(Pool.objects.judged()),
        "finished": owning(Pool.objects.finished()),
        "flagged": owning(Pool.objects.flagged()),
        "opted_out": Q(invitation__opted_out=True),
        "bounced": Q(invitation__in=bounced.values("invitation")),
    }


def status() -> Case:
    reached = stages()
    return Case(*(When(reached[name], then=Value(name)) for name in STATUSES), default=Value("unpooled"))


def funnel_by_area(study: Study) -> dict[str, Counter[str]]:
    counts = {name: Count("id", filter=reached) for name, reached in stages().items()}
    rows = Researcher.objects.filter(study=study).values("area").annotate(researchers=Count("id"), **counts)
    return {row.pop("area"): Counter(row) for row in map(dict, rows.order_by("area"))}


def funnel(study: Study) -> Counter[str]:
    return sum(funnel_by_area(study).values(), Counter())
