from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from expertise.access import study_view
from expertise.models.studies import Study
from judging.generating.starting import start_generation


@study_view
@require_POST
def generate(request: HttpRequest, study: Study) -> HttpResponse:
    start_generation(study, by=request.user, follow_up="follow_up" in request.POST)
    return redirect(study)
