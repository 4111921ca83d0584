"""Each researcher as the words that their publications use most, compared by TF-IDF cosine."""

import heapq
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from recommenders.expert_finding import ABSTRACT, Floats, Integers

WORDS = 200
# Words are kept as hashes, so that profiles need no common vocabulary and each can be made alone.
BUCKETS = 2**20
ENTRY = np.dtype([("word", "<u4"), ("uses", "<f2")])


def pack_profile(publications: Iterable[tuple[set[str], set[str]]]) -> bytes:
    """From the terms of each publication's heading and of its abstract."""
    headings: Counter[str] = Counter()
    abstracts: Counter[str] = Counter()
    for heading, abstract in publications:
        headings.update(heading)
        abstracts.update(abstract - heading)
    uses = {word: ABSTRACT * count for word, count in abstracts.items()}
    uses.update({word: count + uses.get(word, 0) for word, count in headings.items()})
    most = heapq.nlargest(WORDS, ((count, word) for word, count in uses.items() if not word.isdigit()))
    return np.array([(_bucket(word), count) for count, word in most], ENTRY).tobytes()


class WordProfiles:
    def __init__(self, researchers: Sequence[int], packed: Sequence[bytes]) -> None:
        """The researchers are sorted, and no profile is empty."""
        self.researchers: Integers = np.array(researchers, dtype=int)
        entries = np.frombuffer(b"".join(packed), ENTRY)
        lengths = np.array([len(profile) // ENTRY.itemsize for profile in packed], dtype=int)
        self._bounds = np.concatenate([[0], np.cumsum(lengths)])
        self._words = entries["word"].astype(np.int32)
        having = np.bincount(self._words)[self._words].astype(np.float32)
        weights = np.sqrt(entries["uses"].astype(np.float32)) * np.log((2 + len(packed)) / having)
        self._weights = weights / np.repeat(np.sqrt(self._sums(np.square(weights))), lengths)

    def like_researcher(self, researcher: int) -> Floats:
        """Each one's cosine with this researcher, and 0 for themselves."""
        wanted, same = np.zeros(BUCKETS, np.float32), self.researchers == researcher
        for place in np.flatnonzero(same):
            theirs = slice(*self._bounds[place : place + 2])
            wanted[self._words[theirs]] = self._weights[theirs]
        return np.where(same, 0, self._sums(self._weights * wanted[self._words])).astype(float)

    def like_words(self, weights: Mapping[str, float]) -> Floats:
        wanted = np.zeros(BUCKETS, np.float32)
        wanted[[_bucket(word) for word in weights]] = list(weights.values())
        return self._sums(self._weights * wanted[self._words]).astype(float)

    def _sums(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self._bounds[:-1])


def _bucket(word: str) -> int:
    return zlib.crc32(word.encode()) % BUCKETS
