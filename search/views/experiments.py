"""Labelling whole lists, and what the labels show."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from expertise.access import study_view
from expertise.errors import Refusal
from expertise.models.studies import Study
from expertise.studies import log_event
from search import experiments
from search.chart import draw
from search.hits import Hit, highlight
from search.models import Experiment, Source
from search.views.feedback import form_view, read_mark, wants_json

EXPORTS = {"qrels": ("qrels.txt", experiments.qrels_lines), "topics": ("topics.tsv", experiments.topic_lines)}


@study_view
def experiment_list(request: HttpRequest, study: Study) -> HttpResponse:
    stored = list(Experiment.objects.filter(study=study).select_related("study").order_by("-id"))
    runs = [outcomes for _, outcomes in experiments.finished_runs(stored)]
    context = {"study": study, "experiments": stored, "compared": len(runs), "tallies": experiments.tally(runs)}
    return render(request, "search/experiments.html", context)


@study_view
def labelling(request: HttpRequest, study: Study, experiment_id: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment.objects.defer("vectors"), study=study, id=experiment_id)
    hits = [
        Hit(
            entry,
            highlight(entry["title"], ()),
            line=entry["topic"] if experiment.source == Source.RESEARCHERS else "",
            snippet=entry["snippet"],
            mark=experiment.labels.get(entry["key"]),
        )
        for entry in experiment.results
    ]
    context = {"study": study, "experiment": experiment, "hits": hits, "status": _progress(experiment)}
    return render(request, "search/labelling.html", context)


@form_view
def change_experiment(request: HttpRequest, study: Study, experiment_id: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment.objects.select_for_update(), study=study, id=experiment_id)
    if request.POST.get("action") == "delete":
        if request.POST.get("confirmation", "").strip().lower() != "delete":
            raise Refusal("Nothing was deleted. Type “delete” to confirm.")
        experiment.delete()
        log_event(study, request.user, "deleted a search experiment")
        messages.success(request, "The experiment and its labels were deleted.")
        return redirect("experiments", study.slug)
    if request.POST.get("action") == "rest":
        experiments.label_rest_irrelevant(experiment)
        return redirect(experiment)
    key, relevant = read_mark(request.POST.get("mark", ""))
    experiments.label_results(experiment, {key: relevant})
    if wants_json(request):
        return JsonResponse({"marks": experiment.labels, "status": _progress(experiment)})
    place = [entry["key"] for entry in experiment.results].index(key) + 1
    return redirect(f"{experiment.get_absolute_url()}labels/#result-{place}")


def _progress(experiment: Experiment) -> str:
    relevant = sum(experiment.labels.values())
    return f"{len(experiment.labels)} of {len(experiment.results)} labelled, {relevant} as relevant."


@study_view
def experiment(request: HttpRequest, study: Study, experiment_id: int) -> HttpResponse:
    found = get_object_or_404(Experiment, study=study, id=experiment_id)
    choice, with_marked = request.GET.get("marks", ""), "with_marked" in request.GET
    context = {"study": study, "experiment": found, "status": _progress(found), "with_marked": with_marked}
    context |= {"choice": choice, "choices": experiments.mark_choices(found)}
    try:
        outcomes = experiments.run_experiment(found, choice, with_marked=with_marked)
        context |= {"outcomes": outcomes, "lines": draw(outcomes), "words_alone": found.vectors is None}
    except Refusal as refusal:
        context["fault"] = str(refusal)
    return render(request, "search/experiment.html", context)


@study_view
def export(request: HttpRequest, study: Study, kind: str, experiment_id: int | None = None) -> HttpResponse:
    if kind not in EXPORTS:
        raise Http404
    name, lines = EXPORTS[kind]
    stored = Experiment.objects.filter(study=study).defer("vectors").order_by("id")
    chosen = list(stored) if experiment_id is None else [get_object_or_404(stored, id=experiment_id)]
    log_event(study, request.user, f"exported the {kind} of search experiments")
    headers = {"Content-Disposition": f'attachment; filename="{study.slug}-search-{name}"'}
    return HttpResponse("".join(lines(chosen)), content_type="text/plain; charset=utf-8", headers=headers)
