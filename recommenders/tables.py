"""Counts by tag key, which can be made in pieces and added up in any order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

TOTAL = np.uint64(0)
"""A key that no tag has, under which a table counts the publications or researchers themselves."""


class Table(NamedTuple):
    keys: np.ndarray  # uint64; sorted and distinct, except in rows that are yet to be added up
    counts: np.ndarray  # a row for each key

    @property
    def total(self) -> int:
        return int(self.counts[0, 0]) if len(self.keys) and self.keys[0] == TOTAL else 0

    def look_up(self, keys: np.ndarray, columns: list[int] | slice = slice(None)) -> np.ndarray:
        """A row for each of these keys: zeros for one that is not here."""
        if not len(self.keys):
            return np.zeros((len(keys), self.counts.shape[1]), dtype=np.int64)[:, columns]
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        rows = self.counts.take(places, axis=0)[:, columns].astype(np.int64)
        rows[self.keys[places] != keys] = 0
        return rows

    def select(self, rows: np.ndarray | slice) -> "Table":
        return Table(self.keys[rows], self.counts[rows])

    def sorted(self) -> "Table":
        order = np.argsort(self.keys)
        return Table(self.keys[order], self.counts.take(order, axis=0))

    def split(self, shards: int) -> list["Table"]:
        """Pieces that hold the same ranges of keys, whatever the table."""
        bounds = np.array([2**64 * shard // shards for shard in range(shards)], dtype=np.uint64)
        starts = np.searchsorted(self.keys, bounds).tolist()
        return [self.select(slice(start, end)) for start, end in zip(starts, [*starts[1:], None], strict=True)]


def run_starts(values: np.ndarray) -> np.ndarray:
    """The places where a run of equal values starts."""
    starts = np.ones(len(values), dtype=bool)
    starts[1:] = values[1:] != values[:-1]
    return np.flatnonzero(starts)


def join(tables: Sequence[Table]) -> Table:
    return Table(np.concatenate([table.keys for table in tables]), np.concatenate([table.counts for table in tables]))


def add_up(tables: Sequence[Table]) -> Table:
    """The sum for each key, in the narrowest type that holds it."""
    keys, counts = join(tables).sorted()
    starts = run_starts(keys)
    sums = np.add.reduceat(counts, starts, dtype=np.uint32)
    return Table(keys[starts], sums.astype(np.min_scalar_type(sums.max(initial=0))))
