import math

import pytest

from recommenders.metrics.completeness import as_bits, coverage, overlap

SUPPORTS = [as_bits(places) for places in ([0, 1], [1], [1, 99])]


def test_coverage_counts_a_publication_once_and_stays_level_past_the_rankings_end():
    assert coverage(SUPPORTS, 4, 5) == [0.5, 0.5, 0.75, 0.75, 0.75]
    assert coverage(SUPPORTS, 4, 1) == [0.5]
    assert coverage([], 4, 2) == coverage([0], 0, 2) == [0, 0]


def test_overlap_is_the_mean_over_pairs():
    assert overlap(SUPPORTS) == pytest.approx((1 / 2 + 1 / 3 + 1 / 2) / 3)
    assert math.isnan(overlap(SUPPORTS[:1]))
