"""A study's settings, its admins, its log, and deleting."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from expertise.access import study_view
from expertise.accounts import find_or_create_admin, password_link
from expertise.errors import Refusal
from expertise.models.studies import Study
from expertise.studies import log_event
from judging.configuring import PRESETS, StudySettings, apply_preset
from judging.console.confirming import require_typed
from judging.deleting import delete_judgments, delete_study
from judging.exports.selection import Selection, describe_pools
from judging.models.pools import Pool


@study_view
def study_settings(request: HttpRequest, study: Study) -> HttpResponse:
    form = StudySettings(study, request.POST if "save" in request.POST else None)
    if (preset := request.POST.get("preset", "")) in PRESETS:
        apply_preset(study, preset, request.user)
    elif form.is_valid():
        form.apply(request.user)
    else:
        return render(request, "console/settings.html", {"study": study, "form": form})
    messages.success(request, "The settings are saved. Changes to how tags are generated apply to the next generation.")
    return redirect(request.path)


@study_view
def admins(request: HttpRequest, study: Study) -> HttpResponse:
    """A password link is shown only for an account that was just made: otherwise it would hand over someone's."""
    link = ""
    if "name" in request.POST:
        admin, new = find_or_create_admin(request.POST["name"])
        study.admins.add(admin)
        log_event(study, request.user, f"added the admin {admin}")
        if new:
            link = password_link(admin)
        else:
            messages.info(request, f"{admin} already had an account here. If it is not theirs, remove it below.")
    elif "remove" in request.POST:
        if request.POST["remove"] == request.user.get_username():
            raise Refusal("You cannot remove yourself. Ask another admin of this study.")
        for admin in study.admins.filter(username=request.POST["remove"]):
            study.admins.remove(admin)
            log_event(study, request.user, f"removed the admin {admin}")
    context = {"study": study, "admins": study.admins.order_by("username"), "link": link}
    return render(request, "console/admins.html", context)


@study_view
def log(request: HttpRequest, study: Study) -> HttpResponse:
    page = Paginator(study.events.order_by("-id"), 100).get_page(request.GET.get("page"))
    return render(request, "console/log.html", {"study": study, "page": page})


@study_view
def deletion(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method != "POST":
        return render(request, "console/deletion.html", {"study": study, "pools": describe_pools(Selection(study))})
    require_typed(request, study.slug)
    pools, what = Pool.objects.of(study), request.POST.get("what")
    if what == "study":
        delete_study(study, request.user)
        messages.success(request, f"“{study}” has been deleted.")
        return redirect("studies")
    if what not in ("judgments", "simulated"):
        raise Refusal("Choose what to delete.")
    deleted = delete_judgments(study, pools.filter(simulated=True) if what == "simulated" else pools, request.user)
    messages.success(request, f"Judgments deleted: {deleted:,}.")
    return redirect(study)
