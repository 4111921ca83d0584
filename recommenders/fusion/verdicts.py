"""What respondents said about tags, as a correction to everyone else's scores.

Tags that the model ranks high get good grades anyway. So a tag's gain is compared with that of other tags which the
model had put in the same places for their judges, and only the surprise counts.
"""

from collections.abc import Iterable

import numpy as np

from recommenders.normal_form import key_of_id
from recommenders.packing import pack, unpack
from recommenders.tables import Table, add_up

# Places fall into bands: the first, the second, the next two, four, eight and sixteen, and all the rest.
PLACES, BANDS = 32, 7
# The prior weighs as much as this much gain, so that one opinion moves a tag a little and ten move it a lot.
PRIOR_GAIN = 2.0
RELEVANCE_WEIGHT, MALFORMED_WEIGHT = 0.8, 3.0

Verdict = tuple[int, str, int, int | None]
"""A judge's number, a tag's id, its grade from 1 to 4, and its place from 0 in the judge's `Profile.prior`, if any."""


class Verdicts:
    """Every grade in a study at one moment, by judge."""

    def __init__(self, judges: np.ndarray, keys: np.ndarray, grades: np.ndarray, bands: np.ndarray) -> None:
        order = np.argsort(judges, kind="stable")
        self.judges, self.keys, self.grades, self.bands = judges[order], keys[order], grades[order], bands[order]
        self.table, self.totals = self._count(slice(None))

    @classmethod
    def of(cls, verdicts: Iterable[Verdict] = ()) -> "Verdicts":
        rows = np.fromiter(
            (
                (judge, key_of_id(tag), grade, (PLACES if place is None else place).bit_length())
                for judge, tag, grade, place in verdicts
            ),
            [("judges", np.int64), ("keys", np.uint64), ("grades", np.int8), ("bands", np.int8)],
        )
        return cls(rows["judges"], rows["keys"], rows["grades"], rows["bands"])

    @classmethod
    def from_bytes(cls, data: bytes) -> "Verdicts":
        return cls(**unpack(data))

    def to_bytes(self) -> bytes:
        return pack({"judges": self.judges, "keys": self.keys, "grades": self.grades, "bands": self.bands})

    def correction(self, keys: np.ndarray, without: int) -> np.ndarray:
        """What to add to these tags' log odds, from the grades of all but one judge: minus infinity to drop a tag."""
        own, own_totals = self._count(slice(*np.searchsorted(self.judges, [without, without + 1])))
        counts, (gains, judged) = self.table.look_up(keys) - own.look_up(keys), self.totals - own_totals
        malformed, gain, in_band = counts[:, 0], counts[:, 1], counts[:, 2:]
        sound = in_band.sum(axis=1)
        expected = in_band @ ((gains + gains.sum() / max(judged.sum(), 1)) / (judged + 1))
        relevance = np.log((gain + PRIOR_GAIN) / (expected + PRIOR_GAIN))
        soundness = np.log((sound + 1) / (sound + malformed + 1))
        agreed_malformed = (malformed >= 2) & (malformed > sound)
        return np.where(agreed_malformed, -np.inf, RELEVANCE_WEIGHT * relevance + MALFORMED_WEIGHT * soundness)

    def _count(self, rows: slice) -> tuple[Table, np.ndarray]:
        """Per tag: "malformed" grades, gain, and other grades in each band. Per band: gain, and those other grades."""
        grades = self.grades[rows, None]
        gain, in_band = np.maximum(grades - 2, 0), (self.bands[rows, None] == np.arange(BANDS)) & (grades > 1)
        table = add_up([Table(self.keys[rows], np.hstack([grades == 1, gain, in_band]).astype(np.uint8))])
        return table, np.stack([(gain * in_band).sum(axis=0), in_band.sum(axis=0)])
