import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommenders.learning.lists import Lists

rows = st.tuples(st.sampled_from([-1e9, -2.5, -0.0, 0.0, 1e-9, 1.0, 7.0]), st.integers(0, 31))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(st.lists(rows, min_size=1, max_size=20), min_size=1, max_size=5))
def test_the_learners_ndcg_equals_ir_measures_ties_included(queries):
    scores, labels = (np.array(column) for column in zip(*(row for query in queries for row in query), strict=True))
    lists = Lists("abcde"[: len(queries)], np.array([len(query) for query in queries]), scores[:, None], labels)
    assert lists.ndcg(scores) == pytest.approx(lists.evaluate(scores, ["nDCG@10"])["nDCG@10"])


def test_lists_without_a_preference_are_dropped_whole():
    lists = Lists("abc", np.array([2, 2, 1]), np.arange(5.0)[:, None], np.array([1, 1, 0, 2, 2])).with_preferences()
    assert (lists.queries, lists.features.tolist(), lists.labels.tolist()) == (["b"], [[2], [3]], [0, 2])
