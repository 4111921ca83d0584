"""What every feedback method is given: a list of results, and the user's marks on it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from recommenders.terms import terms

MAX_RESULTS = 1000
MAX_CHARACTERS = 1000
# Bounds memory. A hundred results share about a tenth of this.
MAX_SHARED_WORDS = 5000

Scores = NDArray[np.float64]
Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Result:
    title: str
    snippet: str


@dataclass(frozen=True)
class Marks:
    """Positions in the list. `passed` are those that the user read past without marking."""

    relevant: list[int]
    irrelevant: list[int]
    passed: list[int]

    @classmethod
    def from_the_top(
        cls, relevant: Collection[int], irrelevant: Collection[int], seen: Sequence[int] = range(MAX_RESULTS)
    ) -> "Marks":
        """The marks of a user who read down the order `seen`, by default the engine's, to the last relevant one.

        One who left a result unmarked above an irrelevant mark is picking here and there, and passed nothing over.
        """
        wanted, unwanted = set(relevant), set(irrelevant)
        if wanted & unwanted:
            raise ValueError("a result is marked both relevant and irrelevant")

        def unmarked_above(marks: set[int]) -> list[int]:
            last = max((place for place, position in enumerate(seen) if position in marks), default=0)
            return [position for position in seen[:last] if position not in wanted and position not in unwanted]

        return cls(sorted(wanted), sorted(unwanted), [] if unmarked_above(unwanted) else unmarked_above(wanted))


@dataclass(frozen=True)
class Bag:
    """Word counts, a row a text. Words that only one text has can liken it to no other, so they get no column."""

    counts: Matrix
    private: list[list[int]]

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Bag":
        rows = [Counter(terms(text)) for text in texts]
        frequency = Counter(word for row in rows for word in row)
        shared = (word for word, texts_with_it in frequency.most_common(MAX_SHARED_WORDS) if texts_with_it > 1)
        columns = {word: column for column, word in enumerate(shared)}
        counts = np.zeros((len(rows), len(columns)))
        for position, row in enumerate(rows):
            for word in row.keys() & columns.keys():
                counts[position, columns[word]] = row[word]
        return cls(counts, [[n for word, n in row.items() if word not in columns] for row in rows])


class ResultList:
    """Results in the engine's order, with the analyses of their text that marks do not change."""

    def __init__(self, results: Sequence[Result]) -> None:
        if len(results) > MAX_RESULTS:
            raise ValueError(f"there are {len(results):,} results, and the limit is {MAX_RESULTS:,}")
        self._results = [Result(r.title[:MAX_CHARACTERS], r.snippet[:MAX_CHARACTERS]) for r in results]

    def __len__(self) -> int:
        return len(self._results)

    @cached_property
    def texts(self) -> list[str]:
        return [f"{result.title}. {result.snippet}" for result in self._results]

    @cached_property
    def words(self) -> Bag:
        return Bag.of(self.texts)

    @cached_property
    def views(self) -> tuple[Bag, Bag]:
        return Bag.of([r.title for r in self._results]), Bag.of([r.snippet for r in self._results])
