"""Training data: for each query a list of candidates, each with features and a label."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommenders.metrics.effectiveness import discounts, score_run, share

CUTOFF = 10
"""Every learner is tuned for nDCG at this depth."""
MAX_LABEL = 31
MAX_LIST = 5_000
"""Pairwise learners hold a list's square in memory."""


class Block(NamedTuple):
    """Lists of similar length, padded into matrices with a row for each."""

    queries: np.ndarray
    rows: np.ndarray
    real: np.ndarray
    labels: np.ndarray


@dataclass(frozen=True, eq=False)
class Lists:
    """Candidates are rows. A query's rows are adjacent, and `sizes` says how many it has."""

    queries: Sequence[str]
    sizes: np.ndarray
    features: np.ndarray
    labels: np.ndarray

    def to_bytes(self) -> bytes:
        packed = io.BytesIO()
        np.savez_compressed(packed, np.array(self.queries), self.sizes, self.features, self.labels)
        return packed.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Lists":
        queries, *arrays = np.load(io.BytesIO(data)).values()
        return cls(queries.tolist(), *arrays)

    @cached_property
    def starts(self) -> np.ndarray:
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def owners(self) -> np.ndarray:
        """Each row's query, by its place in `queries`."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def select(self, chosen: np.ndarray) -> "Lists":
        """The lists for which `chosen` is true."""
        rows = chosen[self.owners]
        queries = [query for query, keep in zip(self.queries, chosen, strict=True) if keep]
        return Lists(queries, self.sizes[chosen], self.features[rows], self.labels[rows])

    def with_features(self, columns: Sequence[int]) -> "Lists":
        return replace(self, features=self.features[:, list(columns)])

    def shuffled(self, random: np.random.Generator) -> "Lists":
        """The same lists, each in a random order."""
        rows = np.lexsort((random.random(len(self.labels)), self.owners))
        return replace(self, features=self.features[rows], labels=self.labels[rows])

    def with_preferences(self) -> "Lists":
        """The lists whose labels differ. Every order of the others is as good as any."""
        return self.select(
            np.maximum.reduceat(self.labels, self.starts) > np.minimum.reduceat(self.labels, self.starts)
        )

    @cached_property
    def spans(self) -> np.ndarray:
        """Each feature's range, by which linear learners divide so that its unit does not matter."""
        spans = np.ptp(self.features, axis=0).astype(float)
        return np.where(spans > 0, spans, 1)

    @cached_property
    def blocks(self) -> list[Block]:
        classes = np.ceil(np.log2(self.sizes))
        blocks = []
        for size_class in np.unique(classes):
            queries = np.flatnonzero(classes == size_class)
            places = np.arange(self.sizes[queries].max())
            real = places < self.sizes[queries, None]
            rows = np.where(real, self.starts[queries, None] + places, 0)
            blocks.append(Block(queries, rows, real, self.labels[rows] * real))
        return blocks

    @cached_property
    def ideal(self) -> np.ndarray:
        """Each list's best possible DCG."""
        return self._dcg(self.labels)

    def ndcg(self, scores: np.ndarray) -> np.ndarray:
        """Each list's nDCG@10, for the inner loops of learners. Ties keep the list's order."""
        return share(self._dcg(scores), self.ideal)

    def _dcg(self, scores: np.ndarray) -> np.ndarray:
        # Sorting integers that pack the score, the place and the label is several times as fast as a stable argsort.
        bits = (0 - scores.astype(np.float32)).view(np.int32)
        keys = (bits ^ ((bits >> 31) & 0x7FFFFFFF)).astype(np.int64) << 32 | self._places_and_labels
        dcg = np.empty(len(self.sizes))
        for block in self.blocks:
            ranked = np.sort(np.where(block.real, keys[block.rows], 0x7FFFFFFF << 32))[:, :CUTOFF]
            dcg[block.queries] = (ranked & 0xFF) @ discounts(ranked.shape[1])
        return dcg

    @cached_property
    def _places_and_labels(self) -> np.ndarray:
        return (np.arange(len(self.labels)) - self.starts[self.owners]) << 8 | self.labels

    def evaluate(self, scores: np.ndarray, measures: Sequence[str]) -> dict[str, np.ndarray]:
        """Each list's figures from ir-measures, which are the ones reported. Ties keep the list's order."""
        names = [str(place) for place in range(self.sizes.max())]
        qrels, run = {}, {}
        for query, start, size in zip(self.queries, self.starts, self.sizes, strict=True):
            qrels[query] = dict(zip(names, self.labels[start : start + size].tolist(), strict=False))
            run[query] = [names[place] for place in np.argsort(-scores[start : start + size], kind="stable").tolist()]
        return score_run(qrels, run, measures)
