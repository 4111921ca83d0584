"""What a researcher gets back: their profile, and everything that is stored about them."""

from typing import Any

from django.db.models import F

from judging.models.invitations import Invitation
from judging.models.pools import Judgment, Pool, PooledTag
from recommenders.normal_form import tag_id


def own_profile(invitation: Invitation) -> dict[str, list[str]]:
    judgments = Judgment.objects.of(Pool.objects.filter(researcher=invitation.researcher_id)).latest_per_tag()
    graded = list(judgments.filter(grade__gte=3).values_list("pooled_tag__tag", "pooled_tag__text", "grade"))
    highly, partly = (sorted((text for _, text, given in graded if given == n), key=str.casefold) for n in (4, 3))
    approved = {tag for tag, _, _ in graded}
    added = [text for text in invitation.missing_tags if tag_id(text) not in approved]
    return {"highly": highly, "partly": partly, "added": added}


def own_data(invitation: Invitation) -> dict[str, Any]:
    """Rankings are left out while the study is open, because they would tell a tag's recommender."""
    person, consent = invitation.researcher, invitation.consent
    hidden = ("id", "study")
    pooled = PooledTag.objects.filter(pool__researcher=person, pool__frozen_at__isnull=False)
    paper = {
        name: F(f"publication__{name}") for name in ("title", "abstract", "year", "venue", "doi", "type", "authors")
    }
    data = {
        "study": str(person.study),
        "researcher": {
            f.name: f.value_from_object(person) for f in person._meta.concrete_fields if f.name not in hidden
        },
        "consent": consent and {"given_at": invitation.consented_at, "version": consent.version, "text": consent.text},
        "choices": {"language": invitation.language, "listed": invitation.listed, "opted_out": invitation.opted_out},
        "rounds": list(person.pools.order_by("round").values("round", "opened_at", "finished_at")),
        "ratings": list(
            pooled.order_by("pool__round", "position").values(
                *("text", "evidence_seen_at"),
                round=F("pool__round"),
                grade=F("judgment__grade"),
                rated_at=F("judgment__updated_at"),
            )
        ),
        "missing_tags": invitation.missing_tags,
        "comment": invitation.comment,
        "mail": list(invitation.messages.order_by("number").values("kind", "state", "address", "sent_at")),
        "publications": list(person.authorships.order_by("id").values("keywords", **paper)),
    }
    if person.study.closed:
        data["rankings"] = [
            {"recommender": ranking.recommender, "tags": [profile.tags[tag][0] for tag in ranking.tags]}
            for profile in person.profiles.order_by("id")
            for ranking in profile.rankings.order_by("recommender")
        ]
    return data
