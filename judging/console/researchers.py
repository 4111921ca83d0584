"""The list of researchers."""

import re
from collections import defaultdict

from django import forms
from django.core.paginator import Paginator
from django.db.models import Count, Func, OuterRef, Q, QuerySet, Subquery, TextField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from expertise.access import study_view
from expertise.models.records import Authorship, Researcher
from expertise.models.studies import Study
from judging import funnel
from judging.models.generations import Generation, Profile
from recommenders.normal_form import without_accents

PAGE = 50
FILTERS = {
    "unpooled": "No pool",
    "uninvited": "Not invited",
    "invited": "Invited",
    "unfinished": "Invited, not finished",
    **{name: funnel.LABELS[name] for name in ("consented", "started", "finished", "flagged", "opted_out", "bounced")},
    "no_address": "No e-mail address",
}
_ACCENTED: dict[str, str] = defaultdict(str)
for _letter in map(chr, range(0xC0, 0x250)):
    _ACCENTED[without_accents(_letter).lower()] += _letter


class Alphabetical(Func):
    """Puts “Álvaro” among the As, whatever the database's collation."""

    template = 'normalize(lower(%(expressions)s), NFD) COLLATE "C"'
    output_field = TextField()


class Filters(forms.Form):
    q = forms.CharField(label="Name, address or id", required=False, max_length=200, widget=forms.SearchInput)
    area = forms.ChoiceField(required=False)
    status = forms.ChoiceField(required=False, choices=[("", "Any"), *FILTERS.items()])


@study_view
def researcher_list(request: HttpRequest, study: Study) -> HttpResponse:
    form = Filters(request.GET)
    form.fields["area"].choices = area_choices(study)  # type: ignore[attr-defined]
    found = _find(study, **form.cleaned_data) if form.is_valid() else study.researchers.none()
    page = Paginator(found.order_by(Alphabetical("name"), "id").values_list("id", flat=True), PAGE).get_page(
        request.GET.get("page")
    )
    ids = list(page)
    newest = Generation.objects.filter(study=study).newest()
    papers = Authorship.objects.filter(researcher=OuterRef("id")).values("researcher").annotate(n=Count("id"))
    people = Researcher.objects.annotate(
        status=funnel.status(ids),
        flagged=funnel.stages(ids)["flagged"],
        papers=Subquery(papers.values("n")),
        reason=Subquery(Profile.objects.filter(generation=newest, researcher=OuterRef("id")).values("reason")),
    ).in_bulk(ids)
    rows = [(people[key], funnel.LABELS[people[key].status]) for key in ids if key in people]
    return render(request, "console/researchers.html", {"study": study, "form": form, "page": page, "rows": rows})


def area_choices(study: Study) -> list[tuple[str, str]]:
    areas = study.researchers.exclude(area="").order_by("area").values_list("area", flat=True).distinct()
    return [("", "All areas"), *((area, area) for area in areas)]


def _find(study: Study, q: str, area: str, status: str) -> QuerySet[Researcher]:
    people = study.researchers.filter(Q(area=area) if area else Q())
    for word in q.split()[:8]:
        people = people.filter(Q(name__iregex=_any_accents(word)) | Q(email__icontains=word) | Q(key=word))
    reached = funnel.stages()
    conditions = reached | {
        "unpooled": ~reached["pooled"],
        "uninvited": reached["pooled"] & ~reached["invited"],
        "unfinished": reached["invited"] & ~reached["finished"],
        "no_address": Q(email=""),
    }
    return people.filter(conditions[status]) if status else people


def _any_accents(word: str) -> str:
    plain = without_accents(word).lower()
    return "".join(f"[{letter}{_ACCENTED[letter]}]" if letter in _ACCENTED else re.escape(letter) for letter in plain)
