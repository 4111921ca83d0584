import pytest

from recommenders.feedback.curves import Comparison, Point, average_precision, compare, curve


def relevant_at(*ranks, length=35):
    return [rank in ranks for rank in range(1, length + 1)]


def test_a_curve_has_a_point_every_ten_until_all_are_found():
    assert curve(relevant_at(1, 5, 12, 20)) == [Point(10, 0.5, 0.2), Point(20, 1, 0.2)]
    assert curve(relevant_at(35))[-1] == Point(35, 1, 1 / 35)
    assert curve(relevant_at()) == []


def test_average_precision_by_hand():
    assert average_precision(relevant_at(1, 4)) == pytest.approx(0.75)


def test_the_three_criteria():
    early, late = curve(relevant_at(1, 2, 3, 4)), curve(relevant_at(1, 15, 25, 35))
    assert compare(early, late) == Comparison("better", "better", "better")
    assert compare(late, early) == Comparison("worse", "worse", "worse")
    assert compare(curve(relevant_at(1, 15, 25, 30)), late) == Comparison("neutral", "better", "neutral")
