"""Recognising, in any study, those whose grades made a recommender, while keeping no more than hashes of them."""

from collections.abc import Collection

from django.db.models import QuerySet

from expertise.models.records import Researcher
from expertise.withdrawing import keyed_hasher

# A namesake is taken for a trainer too. That costs one respondent, where the opposite mistake would spoil a score.
IDENTIFIERS = ("id", "name", "email", "orcid", "lattes_id")


def hash_trainers(researchers: QuerySet[Researcher]) -> list[str]:
    return sorted(set().union(*_hash(researchers).values()))


def find_trainers(hashes: Collection[str], researchers: QuerySet[Researcher]) -> set[int]:
    known = set(hashes)
    return {person for person, own in _hash(researchers).items() if not known.isdisjoint(own)} if known else set()


def _hash(researchers: QuerySet[Researcher]) -> dict[int, set[str]]:
    digest = keyed_hasher()
    return {
        row[0]: {digest(kind, str(value))[:16] for kind, value in zip(IDENTIFIERS, row, strict=True) if value}
        for row in researchers.values_list(*IDENTIFIERS)
    }
