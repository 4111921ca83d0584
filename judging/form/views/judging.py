"""The personal link itself: the introduction, then the tags. Everything here works without JavaScript."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from judging.form.consenting import give_consent, introduce
from judging.form.evidence import evidence_for, record_look
from judging.form.finishing import finish_pool
from judging.form.links import page, personal_view
from judging.form.rating import field_name, save_ratings, tag_of_field
from judging.form.sheet import changes, sheet
from judging.models.invitations import Invitation
from judging.models.pools import Pool, PooledTag


@personal_view
def judge(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    study, posted = invitation.researcher.study, request.method == "POST"
    if study.closed:
        return page(request, "closed", invitation, status=409 if posted else 200)
    pool = Pool.objects.open_to(invitation.researcher_id)
    if pool is None:
        return page(request, "no_tags", invitation)
    if posted and "start" in request.POST:
        return _start(request, invitation)
    if posted and invitation.consented_at:
        return _submit(request, invitation, pool)
    if not (invitation.consented_at and pool.opened_at):
        return page(request, "start", invitation, introduction=introduce(study), again=pool.round > 1)
    tag = _own_tag(invitation, request.GET.get("evidence"))
    looked: dict[str, Any] = (
        {"looked": request.GET["evidence"], **evidence_for(tag)} if tag and tag.evidence_seen_at else {}
    )
    return page(request, "tags", invitation, **sheet(pool), **looked)


@personal_view
def evidence(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    """Only a POST shows it, because every look is recorded."""
    tag = _own_tag(invitation, request.POST.get("evidence"))
    if tag is None or invitation.researcher.study.closed:
        raise Http404
    record_look(tag)
    return render(request, "form/parts/evidence.html", evidence_for(tag))


def _start(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    introduction = introduce(invitation.researcher.study)
    if request.POST.get("version", introduction.version) != introduction.version:
        return page(request, "start", invitation, introduction=introduction, changed=True)
    give_consent(invitation, introduction)
    return redirect(invitation.path)


def _submit(request: HttpRequest, invitation: Invitation, pool: Pool) -> HttpResponse:
    fields = request.POST
    outcome = save_ratings(invitation.token, changes(fields))
    if outcome.obstacle or outcome.strange:
        return page(request, "out_of_date", invitation, status=409)
    if "finish" in fields:
        # A page from the round before finishes that round, not the one that has opened since.
        earlier = invitation.researcher.pools.filter(round__lt=pool.round)
        shown = next((each for each in earlier if str(each.round) == fields.get("round")), pool)
        return _finish(request, invitation, shown)
    if tag := _own_tag(invitation, fields.get("evidence")):
        record_look(tag)
        return redirect(f"{invitation.path}?evidence={fields['evidence']}#{fields['evidence']}")
    if tag_of_field(fields.get("clear")):
        return redirect(f"{invitation.path}?saved#{fields['clear']}")
    return redirect(invitation.path + ("?saved" if "save" in fields else ""))


def _finish(request: HttpRequest, invitation: Invitation, pool: Pool) -> HttpResponse:
    unrated = pool.tags.filter(judgment__grade=None).order_by("position")
    left = list(unrated.values_list("id", flat=True))
    rated = pool.tags.count() - len(left)
    if left and not pool.finished_at and not (rated and "sure" in request.POST):
        return page(request, "unrated", invitation, pool=pool, left=len(left), rated=rated, first=field_name(left[0]))
    finish_pool(pool)
    return redirect(f"{invitation.path}profile/")


def _own_tag(invitation: Invitation, name: str | None) -> PooledTag | None:
    """The tag whose evidence is asked for, if the researcher may see it."""
    key = tag_of_field(name)
    if not (key and invitation.consented_at and invitation.researcher.study.show_evidence):
        return None
    theirs = PooledTag.objects.filter(pool__researcher=invitation.researcher_id, pool__frozen_at__isnull=False)
    return theirs.filter(id=key).first()
