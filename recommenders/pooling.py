"""Round-robin pooling: which tags a researcher is asked to judge, and in what order."""

import hashlib
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def pool(
    rankings: Mapping[str, Sequence[T]], size: int, turn: int = 0, depth: int | None = None, skip: Collection[T] = ()
) -> dict[T, str]:
    """Up to `size` tags in the order taken, each with the recommender that gave it.

    The recommenders take turns, each giving its best tag that is neither taken nor in `skip`. `turn` is the
    researcher's place in the study, and rotates who goes first among the recommenders that have tags. Tags below
    `depth` are a reserve, used only if those above cannot fill the pool.
    """
    names = [name for name, tags in rankings.items() if len(tags)]
    first = turn % len(names) if names else 0
    taken: dict[T, str] = {}
    for limit in (depth, None):
        queues = {name: iter(rankings[name][:limit]) for name in names[first:] + names[:first]}
        while queues and len(taken) < size:
            name = next(iter(queues))
            queue = queues.pop(name)
            for tag in queue:
                if tag not in taken and tag not in skip:
                    taken[tag] = name
                    queues[name] = queue  # to the back of the line
                    break
    return taken


def shuffle(tags: Iterable[str], seed: str) -> list[str]:
    """An order that depends on the seed and the tags alone, not on the order in which they came."""
    return sorted(tags, key=lambda tag: hashlib.blake2b(f"{seed} {tag}".encode(), digest_size=8).digest())
