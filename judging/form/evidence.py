"""The researcher's own papers behind a tag."""

from django.utils import timezone

from judging.models.pools import PooledTag

SHOWN = 6


def record_look(tag: PooledTag) -> None:
    PooledTag.objects.filter(id=tag.id, evidence_seen_at=None).update(evidence_seen_at=timezone.now())


def evidence_for(tag: PooledTag) -> dict[str, object]:
    papers = tag.pool.profile.papers_behind(tag.tag)
    return {"papers": papers[:SHOWN], "more": max(0, len(papers) - SHOWN)}
