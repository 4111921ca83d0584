import numpy as np
import pytest

from recommenders.fusion.usage import CUES, merge_usage
from recommenders.tables import Table


@pytest.mark.parametrize("longest", [2, 255, 256, 65_535, 65_536])
def test_marks_add_up_exactly_however_often_a_tag_occurs(longest):
    random = np.random.default_rng(longest)
    keys = np.repeat(np.arange(1, 6, dtype=np.uint64), [longest, 2, longest, longest, 2])
    marks = random.integers(2**32, size=len(keys), dtype=np.uint32) | 1
    marks[keys == 3] = 2**32 - 1
    merged = merge_usage([Table(keys, marks[:, None])], 10)
    bits = marks[:, None] >> np.arange(len(CUES), dtype=np.uint32) & 1
    assert merged.counts.tolist() == [bits[keys == key].sum(axis=0).tolist() for key in range(1, 6)]
