"""Who has answered, when, and how."""

from collections import Counter
from datetime import date, timedelta
from statistics import quantiles
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, F
from django.db.models.functions import TruncDate
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from expertise.access import study_view
from expertise.models.studies import Study
from judging.funnel import funnel_by_area
from judging.models.invitations import Invitation
from judging.models.pools import Pool, PoolQuerySet

MOST_BARS = 60


@study_view
def responses(request: HttpRequest, study: Study) -> HttpResponse:
    areas, pools = funnel_by_area(study), Pool.objects.of(study)
    remarks = Invitation.objects.filter(researcher__study=study).exclude(missing_tags=[], comment="")
    counts = sum(areas.values(), Counter())
    context = {
        "study": study,
        "counts": counts,
        "areas": sorted(areas.items(), key=lambda item: -item[1]["researchers"])[:100],
        "more_areas": max(0, len(areas) - 100),
        "timeline": _timeline(pools),
        "minutes": _minutes(pools),
        "rounds": pools.filter(round__gt=1)
        .values("round")
        .annotate(all=Count("id"), done=Count("finished_at"))
        .order_by("round"),
        "simulated": pools.filter(simulated=True).count(),
        "flagged": pools.flagged().select_related("researcher").order_by("-finished_at")[:20],
        "page": Paginator(remarks.select_related("researcher").order_by("-consented_at"), 20).get_page(
            request.GET.get("page")
        ),
    }
    return render(request, "console/responses.html", context)


def _timeline(pools: PoolQuerySet) -> dict[str, Any] | None:
    """Bars of a day each, or of several days in a long study, in a chart 100 high."""
    days: dict[date, int] = dict(pools.finished().values_list(TruncDate("finished_at")).annotate(Count("id")))
    if not days:
        return None
    first, last = min(days), max(days)
    step = (last - first).days // MOST_BARS + 1
    totals = [0] * ((last - first).days // step + 1)
    for day, count in days.items():
        totals[(day - first).days // step] += count
    peak = max(totals)
    bars = [
        {"day": first + timedelta(place * step), "count": count, "x": place * 10, "height": -(-100 * count // peak)}
        for place, count in enumerate(totals)
    ]
    return {"bars": bars, "width": max(len(bars), 14) * 10, "first": first, "last": last, "step": step, "peak": peak}


def _minutes(pools: PoolQuerySet) -> list[float]:
    """The quartiles of the time from start to finish."""
    timed = pools.filter(finished_at__gt=F("opened_at")).values_list(F("finished_at") - F("opened_at"), flat=True)
    taken = [each.total_seconds() / 60 for each in timed]
    return quantiles(taken, method="inclusive") if len(taken) > 1 else taken * 3
