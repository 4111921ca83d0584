from recommenders.learning.features import build_features, rank_with_model
from recommenders.learning.models import Linear

RANKINGS = {"tf": (["a", "b", "c"], [8, 4, 2]), "cov": (["c", "d"], [2, 1]), "zero": (["a"], [0]), "empty": ([], [])}


def test_scores_are_scaled_by_the_researchers_top_score_even_if_that_tag_is_not_asked_for():
    features = build_features(RANKINGS, ["tf", "cov", "zero", "empty", "absent"], ["d", "c", "b"])
    assert features.tolist() == [[0, 0.5, 0, 0, 0], [0.25, 1, 0, 0, 0], [0.5, 0, 0, 0, 0]]


def test_a_model_ranks_what_its_recommenders_ranked():
    assert rank_with_model(Linear([1, 2]), ["tf", "cov"], RANKINGS, 3) == (["c", "a", "d"], [2.25, 1, 1])
    assert rank_with_model(Linear([1, 2]), ["tf", "cov"], {}, 3) == ([], [])
