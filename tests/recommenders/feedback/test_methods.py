from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommenders.feedback import DEFAULT, METHODS, WORDS_ONLY, Marks, Result, ResultList, cotraining, rerank

CATS, CARS = {0, 2, 4, 6, 8}, {1, 3, 5, 7, 9}
JAGUARS = ResultList(
    [
        Result("Jaguar, a wild cat", "The cat hunts prey in the rainforest"),
        Result("Jaguar car dealer", "Test the engine of a luxury sedan"),
        Result("Wild cat facts", "Prey and habitat in the rainforest"),
        Result("Used car dealer", "A luxury sedan with a new engine"),
        Result("Cat conservation", "Rainforest habitat is shrinking"),
        Result("Car review", "The sedan has a quiet engine and gearbox"),
        Result("Wild predators", "It hunts prey at night"),
        Result("Dealer prices", "Luxury coupé with a manual gearbox"),
        Result("Conservation of predators", "A shrinking habitat at night"),
        Result("Review and prices", "A quiet coupé, manual"),
    ]
)


def order(relevant, irrelevant, method=DEFAULT):
    return rerank(JAGUARS, Marks.from_the_top(relevant, irrelevant), method)


@pytest.mark.parametrize("method", METHODS)
def test_two_marks_of_each_kind_part_the_senses(method):
    assert set(order([1, 5], [0, 4], method)[:5]) == CARS


@pytest.mark.parametrize(("mark", "sense"), [(0, CATS), (1, CARS)])
def test_a_single_mark_reaches_results_that_share_no_word_with_it(mark, sense):
    assert set(order([mark], [])[:5]) == sense


def test_a_careless_irrelevant_mark_does_not_sink_the_sense():
    assert set(order([0], [1, 2])[:4]) == CATS - {2}


def test_irrelevant_marks_alone_sink_their_kin_and_keep_the_rest_in_order():
    assert order([], [0]) == [1, 3, 5, 7, 9, 2, 4, 6, 8, 0]


def test_cotraining_waits_for_both_kinds_of_mark():
    assert order([3], [], "cotrain-product") == [3, 0, 1, 2, 4, 5, 6, 7, 8, 9]


def test_embeddings_join_results_with_no_word_in_common():
    results = ResultList([Result(word, "") for word in ("car", "cat", "lion", "sedan")])
    vectors = np.array([[1, 0], [0, 1], [0, 1], [1, 0]], dtype=np.float32)
    marks = Marks.from_the_top([0], [])
    assert rerank(results, marks, DEFAULT, vectors) == [0, 3, 1, 2]
    assert rerank(results, marks, WORDS_ONLY, vectors) == [0, 1, 2, 3]


def test_naive_bayes_by_hand():
    # Smoothed, the relevant class has the words at 3/4 and 1/4, and the irrelevant at 1/3 and 2/3.
    counts = np.array([[2.0, 0], [0, 1], [1, 1]])
    assert cotraining.log_odds(counts, np.array([1, -1, 0])) == pytest.approx(
        [2 * log(9 / 4), log(3 / 8), log(9 / 4 * 3 / 8)]
    )


def test_a_result_is_labelled_only_when_both_views_are_confident():
    cat, car, lion = "cat " * 4, "car " * 4, "lion " * 4
    pairs = [(cat, cat), (car, car), (cat + lion, cat + lion), (cat, car), (car, ""), (lion * 2, lion * 2)]
    _, labels = cotraining.cotrain(ResultList([Result(*pair) for pair in pairs]), Marks([0], [1], []))
    # The last is reached in the second round, through the third.
    assert labels.tolist() == [1, -1, 1, 0, 0, 1]


def test_the_two_orders_by_hand(monkeypatch):
    confidences = np.array([[0.9, 0.6, 0.5], [0.1, 0.6, 0.6]])
    monkeypatch.setattr(cotraining, "cotrain", lambda *_: (np.log(confidences / (1 - confidences)), None))
    assert np.exp(cotraining.by_product(None, None)) == pytest.approx([0.09, 0.36, 0.3])
    assert cotraining.by_ranks(None, None).tolist() == [-4, -3.5, -4.5]


def test_contradictory_marks_and_huge_lists_are_refused():
    with pytest.raises(ValueError, match="both relevant and irrelevant"):
        Marks.from_the_top([1], [1])
    with pytest.raises(ValueError, match="the limit is 1,000"):
        ResultList([Result("", "")] * 1001)


texts = st.lists(st.sampled_from(["cat", "car", "the", "é", "?"]), max_size=4).map(" ".join)


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(texts, texts, st.sampled_from("+-  ")), max_size=12), st.sampled_from(list(METHODS)))
def test_any_list_comes_back_whole_with_its_marks_at_the_ends(rows, method):
    relevant, irrelevant = ([n for n, row in enumerate(rows) if row[2] == sign] for sign in "+-")
    results = ResultList([Result(title, snippet) for title, snippet, _ in rows])
    vectors = np.ones((len(rows), 3), dtype=np.float32)
    ranking = rerank(results, Marks.from_the_top(relevant, irrelevant), method, vectors)
    assert sorted(ranking) == list(range(len(rows)))
    assert ranking[: len(relevant)] == relevant
    assert ranking[len(rows) - len(irrelevant) :] == irrelevant


def test_only_a_user_who_reads_in_order_passes_results_over():
    assert Marks.from_the_top([1, 4], [0]).passed == [2, 3]
    assert Marks.from_the_top([1, 4], [3]).passed == []
    assert Marks.from_the_top([1], [], seen=[7, 5, 1, 0]).passed == [7, 5]
