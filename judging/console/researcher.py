"""One researcher's page, what an admin can do there, and the preview of their form."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import translation
from django.views.decorators.http import require_POST

from expertise.access import study_view
from expertise.errors import Refusal
from expertise.models.studies import Study
from expertise.studies import base_url
from judging import funnel
from judging.console.confirming import require_typed
from judging.deleting import delete_judgments, remove_researcher, withdraw
from judging.form.consenting import introduce
from judging.form.evidence import evidence_for
from judging.form.links import asked_language, page
from judging.form.rating import tag_of_field
from judging.form.sheet import sheet
from judging.mail.queueing import mail_link
from judging.models.invitations import Invitation
from judging.models.pools import PooledTag
from judging.revoking import renew_link, reveal_link, revoke_link

PAPERS = 25


@study_view
def researcher(request: HttpRequest, study: Study, researcher_id: int) -> HttpResponse:
    person = get_object_or_404(study.researchers, id=researcher_id)
    status = study.researchers.values_list(funnel.status([person.id]), flat=True).get(id=person.id)
    invitation = Invitation.objects.filter(researcher=person).select_related("consent").first()
    profile = person.profiles.filter(generation__finished_at__isnull=False).order_by("generation").last()
    tags = PooledTag.objects.filter(pool__researcher=person).order_by(
        F("judgment__grade").desc(nulls_last=True), "text"
    )
    graded = list(tags.values_list("pool", "text", "judgment__grade"))
    papers = person.authorships.select_related("publication").order_by(
        F("publication__year").desc(nulls_last=True), "id"
    )
    context = {
        "study": study,
        "person": person,
        "status": funnel.LABELS[status],
        "invitation": invitation,
        "mail": invitation and invitation.messages.order_by("number"),
        "pools": [(pool, [row[1:] for row in graded if row[0] == pool.id]) for pool in person.pools.order_by("round")],
        "profile": profile,
        "rankings": [
            (ranking.recommender, [profile.tags[tag][0] for tag in ranking.tags])
            for ranking in profile.rankings.order_by("recommender")
        ]
        if profile
        else [],
        "page": Paginator(papers, PAPERS).get_page(request.GET.get("page")),
    }
    return render(request, "console/researcher.html", context)


@require_POST
@study_view
def change_link(request: HttpRequest, study: Study, researcher_id: int) -> HttpResponse:
    invitation = get_object_or_404(Invitation, researcher__study=study, researcher=researcher_id)
    if "reveal" in request.POST:
        reveal_link(invitation, request.user)
        context = {"study": study, "person": invitation.researcher, "link": base_url() + invitation.path}
        return render(request, "console/link.html", context)
    if "revoke" in request.POST:
        revoke_link(invitation, request.user)
        messages.success(request, "The link no longer works. Their ratings are kept.")
    elif "renew" in request.POST:
        renew_link(invitation, request.user)
        messages.success(request, "They have a new link, and the old one no longer works. Mail it or show it below.")
    elif "mail" in request.POST:
        mail_link(invitation, request.user)
        messages.success(request, "Their link is in the outbox.")
    return redirect("researcher", study.slug, researcher_id)


@require_POST
@study_view
def delete(request: HttpRequest, study: Study, researcher_id: int) -> HttpResponse:
    person = get_object_or_404(study.researchers, id=researcher_id)
    require_typed(request, person.key)
    if request.POST.get("what") == "judgments":
        messages.success(request, f"Judgments deleted: {delete_judgments(study, person.pools.all(), request.user):,}.")
        return redirect("researcher", study.slug, researcher_id)
    if not (action := {"withdraw": withdraw, "remove": remove_researcher}.get(request.POST.get("what", ""))):
        raise Refusal("Choose what to delete.")
    action(person, request.user)
    messages.success(request, "The researcher has been erased.")
    return redirect("researchers", study.slug)


@study_view
def preview(request: HttpRequest, study: Study, researcher_id: int) -> HttpResponse:
    """Their own pages, with no token in them and nothing to post to."""
    person = get_object_or_404(study.researchers, id=researcher_id)
    if not (pool := person.pools.order_by("round").last()):
        raise Refusal(f"{person.name} has no pool to preview.")
    chosen = Invitation.objects.filter(researcher=person).values_list("language", flat=True).first()
    nobodys = Invitation(researcher=person, token="", language=chosen or "")
    back = reverse("researcher", args=[study.slug, person.id])
    with translation.override(asked_language(request) or nobodys.spoken_language(study)):
        if "evidence" in request.GET:
            tag = get_object_or_404(pool.tags, id=tag_of_field(request.GET["evidence"]))
            return render(request, "form/parts/evidence.html", evidence_for(tag))
        if "tags" in request.GET:
            return page(request, "tags", nobodys, preview=back, **sheet(pool, blank=True))
        return page(request, "start", nobodys, preview=back, introduction=introduce(study))
