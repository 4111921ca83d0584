"""The only ways in which a judgment is ever removed."""

from typing import Any

from django.db import models, transaction
from django.db.models import QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete

from expertise.models.records import Researcher
from expertise.models.studies import Study
from expertise.signals import researcher_erased
from expertise.studies import log_event
from expertise.withdrawing import delete_researcher, remember_withdrawal
from judging.models.invitations import Invitation
from judging.models.pools import Judgment, Pool, PooledTag


@transaction.atomic
def withdraw(researcher: Researcher, by: object = "a researcher") -> None:
    """Erases them, and keeps a later import from bringing them back."""
    remember_withdrawal(researcher)
    _erase(researcher)
    log_event(researcher.study, by, "withdrew a researcher from the study")


@transaction.atomic
def remove_researcher(researcher: Researcher, by: object) -> None:
    deleted = _erase(researcher)
    log_event(researcher.study, by, f"deleted a researcher; judgments deleted: {deleted:,}")


@transaction.atomic
def delete_judgments(study: Study, pools: QuerySet[Pool], by: object) -> int:
    """Their owners keep their links and tags, and can start again."""
    chosen = Pool.objects.filter(id__in=list(pools.values_list("id", flat=True)))
    deleted = _delete_judgments(chosen)
    PooledTag.objects.filter(pool__in=chosen, evidence_seen_at__isnull=False).update(evidence_seen_at=None)
    made_up = chosen.filter(simulated=True)
    Invitation.objects.filter(researcher__in=made_up.values("researcher")).update(consent=None, consented_at=None)
    made_up.update(opened_at=None, simulated=False)
    chosen.update(finished_at=None, one_grade=False, too_fast=False)
    researcher_erased.send(Researcher, study=study)
    log_event(study, by, f"deleted judgments: {deleted:,}")
    return deleted


@transaction.atomic
def delete_study(study: Study, by: object) -> None:
    deleted = _delete_judgments(Pool.objects.of(study))
    log_event(study, by, f"deleted the study; judgments deleted: {deleted:,}")
    study.events.update(study=None)
    _delete_with_children(Study.objects.filter(id=study.id))


def _erase(researcher: Researcher) -> int:
    # Whoever writes rows for a researcher holds this lock in a weaker form, and takes it before any other.
    list(Researcher.objects.filter(id=researcher.id).select_for_update().values_list("id"))
    deleted = _delete_judgments(researcher.pools.all())
    delete_researcher(researcher)
    return deleted


def _delete_judgments(pools: QuerySet[Pool]) -> int:
    # This lock waits for the ratings that are on their way, and holds back later ones.
    list(Invitation.objects.filter(researcher__in=pools.values("researcher")).order_by("id").select_for_update())
    graded = Judgment.objects.of(pools).count()
    Judgment.objects.filter(pooled_tag__pool__in=pools).delete()
    return graded


def _delete_with_children(rows: QuerySet) -> None:
    """Django's own cascade would first load every publication and profile of the study into memory."""
    relation: Any
    for relation in get_candidate_relations_to_delete(rows.model._meta):
        children = relation.related_model._base_manager.filter(**{f"{relation.field.name}__in": rows})
        if relation.on_delete is models.CASCADE:
            _delete_with_children(children)
    rows._raw_delete(rows.db)
