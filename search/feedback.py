"""Marking results and reordering a list."""

import hashlib
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import numpy as np
import orjson
from django.utils import timezone

from expertise.errors import Refusal
from expertise.limits import take
from expertise.models.studies import Study
from recommenders.embeddings import DIMENSIONS, Vectors, fetch_model, is_installed, load_embedder
from recommenders.feedback import DEFAULT, METHODS, WITHOUT_MODEL, Marks, Result, ResultList, rerank
from search.hits import Entry
from search.models import Listing, StoredResults

UNDO_STEPS = 50
UNMARKED_LIFE, MARKED_LIFE = timedelta(days=2), timedelta(days=30)


def keep_listing(study: Study, admin: Any, source: str, query: str, area: str, entries: list[Entry]) -> Listing:
    """The admin's listing of these results. Marks on the same search carry over, should its results have changed."""
    search = {"study": study, "admin": admin, "digest": search_digest(source, query, area)}
    keys = [entry["key"] for entry in entries]
    listing, _ = Listing.objects.defer("vectors").get_or_create(
        **search,
        defaults={"source": source, "query": query, "area": area, "results": entries, "order": keys, "method": DEFAULT},
    )
    if listing.results != entries:
        listing.results, listing.order, listing.vectors, listing.history = entries, keys, None, []
        listing.marks = {key: relevant for key, relevant in listing.marks.items() if key in keys}
        reorder(listing, keys, keep=0)
        listing.save()
    return listing


def search_digest(source: str, query: str, area: str) -> str:
    return hashlib.sha256(orjson.dumps([source, query, area])).hexdigest()


def mark_result(listing: Listing, key: str, relevant: bool | None, seen: Sequence[str]) -> None:
    """Sets or clears a mark. The result and all above it in the order `seen` stay put, and the rest are reordered."""
    if sorted(seen) != sorted(listing.order) or key not in seen:
        raise Refusal("The results have changed since this page was loaded. Reload it.")
    listing.order = list(seen)
    _remember(listing)
    listing.marks = {other: mark for other, mark in listing.marks.items() if other != key}
    if relevant is not None:
        listing.marks[key] = relevant
    reorder(listing, seen, keep=seen.index(key) + 1)
    listing.save()


def reorder_whole(listing: Listing, method: str) -> None:
    if method not in METHODS:
        raise Refusal("Choose one of the methods in the list.")
    _remember(listing)
    listing.method = method
    reorder(listing, listing.order, keep=0)
    listing.save()


def clear_marks(listing: Listing) -> None:
    _remember(listing)
    listing.marks = {}
    reorder(listing, listing.order, keep=0)
    listing.save()


def undo(listing: Listing) -> None:
    if listing.history:
        keys = [entry["key"] for entry in listing.results]
        listing.method, marks, order = listing.history.pop()
        listing.marks = {keys[position]: relevant for position, relevant in marks}
        listing.order = [keys[position] for position in order]
        listing.save()


def _remember(listing: Listing) -> None:
    positions = positions_of(listing)
    marks = [[positions[key], relevant] for key, relevant in listing.marks.items()]
    step = [listing.method, marks, [positions[key] for key in listing.order]]
    listing.history = [*listing.history, step][-UNDO_STEPS:]


def reorder(listing: Listing, seen: Sequence[str], keep: int) -> None:
    """Reorders all but the first `keep`. Those are the ones that have been read."""
    positions, read = positions_of(listing), list(seen[:keep])
    relevant, irrelevant = (
        [positions[key] for key, mark in listing.marks.items() if mark is kind] for kind in (True, False)
    )
    marks = Marks.from_the_top(relevant, irrelevant, [positions[key] for key in read])
    vectors = embeddings_of(listing) if listing.marks and METHODS[listing.method].embeds else None
    ranking = rerank(result_list(listing), marks, listing.method, vectors)
    listing.order = list(dict.fromkeys([*read, *(listing.results[position]["key"] for position in ranking)]))


def explain(listing: Listing) -> str:
    """What the marks have done, for the status line."""
    relevant = sum(listing.marks.values())
    irrelevant = len(listing.marks) - relevant
    if not listing.marks:
        return "Mark a result, and those below it are reordered."
    method, tally = METHODS[listing.method], f"{relevant} relevant, {irrelevant} not relevant."
    if method.needs_both_marks and not (relevant and irrelevant):
        return f"{tally} Co-training needs a mark of each kind."
    return f"{tally} {WITHOUT_MODEL}" if method.embeds and listing.vectors is None else tally


def positions_of(stored: StoredResults) -> dict[str, int]:
    return {entry["key"]: position for position, entry in enumerate(stored.results)}


def result_list(stored: StoredResults) -> ResultList:
    return ResultList([Result(entry["topic"], entry["snippet"]) for entry in stored.results])


def embeddings_of(stored: StoredResults) -> Vectors | None:
    """Made on first need and left on the row for its caller to save. A page never waits for a download."""
    if stored.vectors is None:
        if not (embedder := load_embedder(fetch=False)):
            return None
        stored.vectors = embedder.embed(result_list(stored).texts, stored.query).astype("<f4").tobytes()
    return np.frombuffer(stored.vectors, "<f4").reshape(-1, DIMENSIONS)


def fetch_model_if_wanted() -> None:
    """On a worker, once someone has searched. A failed download is tried again after an hour."""
    if not is_installed() and Listing.objects.exists() and not take("fetch the embedding model", 1, 3600):
        fetch_model()


def forget_old_listings() -> None:
    Listing.objects.filter(updated_at__lt=timezone.now() - MARKED_LIFE).delete()
    Listing.objects.filter(updated_at__lt=timezone.now() - UNMARKED_LIFE, marks={}).delete()
