import numpy as np
import pytest
from scipy import stats

from recommenders.metrics.significance import compare, estimate, find_leaders, holm, paired_p


def test_intervals_and_tests_equal_scipys():
    a, b = np.random.default_rng(0).random((2, 40))
    reference = stats.ttest_rel(a, b)
    found = estimate(a - b)
    assert paired_p(a - b) == pytest.approx(reference.pvalue)
    assert (found.mean - found.margin, found.mean + found.margin) == pytest.approx(reference.confidence_interval())


def test_one_value_has_no_interval_and_none_has_no_mean():
    assert estimate(np.array([0.5, np.nan])) == (1, 0.5, None)
    assert estimate(np.array([])) == (0, None, None)


def test_differences_that_do_not_vary():
    assert [paired_p(np.full(8, difference)) for difference in (0, 0.25)] == [1, 0]


def test_holm_steps_down_and_never_falls():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]
    assert holm([]) == []


@pytest.mark.parametrize(("n", "leaders"), [(30, ["good", "twin"]), (29, ["bad", "good", "twin"])])
def test_nobody_is_beaten_with_too_few_researchers(n, leaders):
    good = np.linspace(0.5, 1, n)
    values = {"bad": good / 2, "good": good, "twin": good}
    assert find_leaders(list(values), compare(values)) == leaders


def test_a_pair_is_compared_on_the_researchers_it_shares():
    values = {"a": np.array([1, 1, np.nan]), "b": np.array([0.5, 0, 0]), "c": np.array([np.nan, np.nan, 1])}
    assert [(c.first, c.second, *c.difference[:2]) for c in compare(values)] == [("a", "b", 2, 0.75), ("b", "c", 1, -1)]
