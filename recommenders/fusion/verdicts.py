"""What respondents said about tags, as a correction to everyone else's scores."""

from collections.abc import Iterable

import numpy as np

from recommenders.normal_form import key_of_id
from recommenders.packing import pack, unpack
from recommenders.tables import Table, add_up

GAINS = np.array([0, 0, 1, 2])
# The prior weighs as much as this much gain, so that one opinion moves a tag a little and ten move it a lot.
PRIOR_GAIN = 3.0
RELEVANCE_WEIGHT, MALFORMED_WEIGHT = 1.0, 3.0


class Verdicts:
    """Every grade in a study at one moment, by judge."""

    def __init__(self, judges: np.ndarray, keys: np.ndarray, grades: np.ndarray) -> None:
        order = np.argsort(judges, kind="stable")
        self.judges, self.keys, self.grades = judges[order], keys[order], grades[order]
        self.table = self._count(slice(None))
        self.totals = self.table.counts.sum(axis=0, dtype=np.int64)

    @classmethod
    def of(cls, judgments: Iterable[tuple[int, str, int]] = ()) -> "Verdicts":
        """From each judge's number, the tag's id and the grade, 1 to 4."""
        rows = np.fromiter(
            ((judge, key_of_id(tag), grade) for judge, tag, grade in judgments),
            [("judges", np.int64), ("keys", np.uint64), ("grades", np.uint8)],
        )
        return cls(rows["judges"], rows["keys"], rows["grades"])

    @classmethod
    def from_bytes(cls, data: bytes) -> "Verdicts":
        return cls(**unpack(data))

    def to_bytes(self) -> bytes:
        return pack({"judges": self.judges, "keys": self.keys, "grades": self.grades})

    def correction(self, keys: np.ndarray, without: int) -> np.ndarray:
        """What to add to these tags' log odds, from the grades of all but one judge: minus infinity to drop a tag."""
        own = self._count(slice(*np.searchsorted(self.judges, [without, without + 1])))
        counts = self.table.look_up(keys) - own.look_up(keys)
        totals = self.totals - own.counts.sum(axis=0, dtype=np.int64)
        malformed, sound = counts[:, 0], counts[:, 1:].sum(axis=1)
        expected_gain = sound * (totals @ GAINS) / max(totals[1:].sum(), 1)
        relevance = np.log((counts @ GAINS + PRIOR_GAIN) / (expected_gain + PRIOR_GAIN))
        soundness = np.log((sound + 1) / (sound + malformed + 1))
        agreed_malformed = (malformed >= 2) & (malformed > sound)
        return np.where(agreed_malformed, -np.inf, RELEVANCE_WEIGHT * relevance + MALFORMED_WEIGHT * soundness)

    def _count(self, rows: slice) -> Table:
        return add_up([Table(self.keys[rows], np.eye(4, dtype=np.uint8)[self.grades[rows] - 1])])
