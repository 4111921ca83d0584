from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from expertise.access import study_view
from expertise.models.studies import Study
from judging.generating.shown import own_grades, shown_tags
from judging.generating.starting import start_generation
from judging.generating.timeline import cloud, timeline
from recommenders.periods import Span

TOP = 10


class SpanForm(forms.Form):
    first = forms.IntegerField(label="From year", required=False, min_value=1000, max_value=9999)
    last = forms.IntegerField(label="To year", required=False, min_value=1000, max_value=9999)

    def clean(self) -> dict[str, Any]:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and first > last:
            self.add_error("last", "The last year must not come before the first.")
        return self.cleaned_data


@study_view
@require_POST
def generate(request: HttpRequest, study: Study) -> HttpResponse:
    start_generation(study, by=request.user, follow_up="follow_up" in request.POST)
    return redirect(study)


@study_view
def profile(request: HttpRequest, study: Study, researcher_id: int) -> HttpResponse:
    person = get_object_or_404(study.researchers, id=researcher_id)
    form = SpanForm(request.GET)
    context: dict[str, Any] = {"study": study, "person": person, "form": form}
    if newest := person.profiles.filter(generation__finished_at__isnull=False).order_by("generation").last():
        span = Span(**form.cleaned_data) if form.is_valid() and any(form.cleaned_data.values()) else None
        grades, years = own_grades([person.id])[person.id], [year for _, _, year in newest.papers]
        career = shown_tags(newest, grades)
        tags = shown_tags(newest, grades, span) if span else career
        in_span = (span or Span()).holds
        context |= {
            "profile": newest,
            "span": span,
            "papers": sum(map(in_span, years)),
            "undated": years.count(None),
            "top": [
                (tag, [paper for paper in newest.papers_behind(tag.id) if in_span(paper[1])]) for tag in tags[:TOP]
            ],
            "cloud": cloud(tags),
            "timeline": timeline([tag.topic for tag in career], years),
        }
    return render(request, "generating/profile.html", context)
