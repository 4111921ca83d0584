import pytest

from recommenders.periods import Span, Topic, cut_into_periods, topics_in, trend

OLD, NEW = Topic("a", "old", 1.0, [2001, 2002, 2003, 2011]), Topic("b", "new", 0.5, [2010, 2011])


def test_a_span_weighs_topics_by_the_share_of_their_papers_in_it():
    assert [(t.text, t.weight) for t in topics_in(Span(2010), [OLD, NEW])] == [("new", 0.5), ("old", 0.25)]
    assert [(t.text, t.years) for t in topics_in(Span(None, 2002), [OLD, NEW])] == [("old", [2001, 2002])]


def test_a_paper_with_no_year_is_in_every_span():
    assert [topic.text for topic in topics_in(Span(1950, 1951), [OLD, NEW._replace(years=[None])])] == ["new"]


def test_periods_are_equal_and_end_with_the_newest_paper():
    assert cut_into_periods([2003, None, 2001]) == [(2001, 2001), (2002, 2002), (2003, 2003)]
    assert cut_into_periods([2000, 2008]) == [(2000, 2000), (2001, 2002), (2003, 2004), (2005, 2006), (2007, 2008)]
    assert cut_into_periods([None]) == []


@pytest.mark.parametrize(
    ("years", "z"),
    # 4 of the newer 5 against 0 of the older 5: 0.8 / sqrt(0.4 * 0.6 * (1/5 + 1/5))
    [([6, 7, 8, 9], 2.582), ([0, 1, 2, 3], -2.582), ([1, 3, 6, 8], 0), ([8, 9], 0), (list(range(10)), 0)],
)
def test_a_trend_is_a_difference_that_chance_would_not_explain(years, z):
    assert trend(Topic("a", "a", 1, years), [*range(10), None]) == pytest.approx(z, abs=0.001)
