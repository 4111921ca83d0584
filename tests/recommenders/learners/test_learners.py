import json
import sys
from dataclasses import replace
from itertools import islice, permutations

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax, softmax
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor

from recommenders.learners import (
    LEARNERS,
    Unavailable,
    adarank,
    coordinate_ascent,
    lambdamart,
    lambdarank,
    listnet,
    mart,
    random_forests,
    rankboost,
    ranknet,
    train,
)
from recommenders.learning.descent import backpropagate
from recommenders.learning.lists import Lists
from recommenders.learning.models import dump_model, load_model


def make_lists(seed, count=40):
    """The label follows two features, in different units; one more is noise and one is constant."""
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 30, count)
    features = random.random((sizes.sum(), 4))
    labels = np.digitize(features[:, 1] + features[:, 2], [1, 1.4])
    features = (features * [1, 1000, 0.01, 0] + [0, 5, 0, 3]).astype(np.float32)
    return Lists([f"{seed}-{n}" for n in range(count)], sizes, features, labels)


TRAINING, VALIDATION, TEST = make_lists(0, 80), make_lists(1), make_lists(2).with_preferences()


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_beats_every_single_feature_and_gives_the_same_stored_model_again(learner):
    model = train(learner, TRAINING, VALIDATION)
    alone = max(TEST.ndcg(column).mean() for column in TEST.features.T)
    assert TEST.ndcg(model.score(TEST.features)).mean() > alone + 0.1
    assert load_model(json.loads(json.dumps(dump_model(model)))) == train(learner, TRAINING, VALIDATION)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("features", [[[0], [1]], [[0, 0], [0, 0]]])
def test_the_smallest_training_data_gives_finite_scores(learner, features):
    lists = Lists("q", np.array([2]), np.array(features, np.float32), np.array([0, 1]))
    assert np.isfinite(train(learner, lists, lists).score(lists.features)).tolist() == [True, True]


def test_equal_labels_and_unknown_learners_are_refused():
    with pytest.raises(ValueError, match="nothing to learn"):
        train("mart", replace(TRAINING, labels=TRAINING.labels * 0), VALIDATION)
    with pytest.raises(ValueError, match="no learner called “svm”"):
        train("svm", TRAINING, VALIDATION)


def test_without_lightgbm_lambdamart_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    monkeypatch.delitem(sys.modules, "recommenders.learners.lambdamart")
    with pytest.raises(Unavailable, match="libgomp1"):
        train("lambdamart", TRAINING, VALIDATION)


def test_exported_trees_score_as_their_libraries_do():
    rows = np.concatenate([TEST.features, TRAINING.features])
    forest = RandomForestRegressor(5, max_leaf_nodes=64, random_state=0).fit(TRAINING.features, TRAINING.labels)
    assert random_forests.export(forest).score(rows) == pytest.approx(forest.predict(rows))
    boosted = HistGradientBoostingRegressor(max_iter=5).fit(TRAINING.features, TRAINING.labels)
    assert mart.export(boosted).score(rows) + TRAINING.labels.mean() == pytest.approx(boosted.predict(rows))
    booster = lambdamart.fit(TRAINING, 10, 0)
    assert lambdamart.export(booster).score(rows) == pytest.approx(booster.predict(rows))


LABELS, REAL = np.array([[0, 2, 1, 0]]), np.array([[True, True, True, False]])


def ranknet_loss(s):
    return sum(np.logaddexp(0, s[worse] - s[better]) for better, worse in [(1, 0), (1, 2), (2, 0)])


def listnet_loss(s):
    return -softmax([0, 2, 1]) @ log_softmax(s[:3])


@pytest.mark.parametrize(("learner", "loss"), [(ranknet, ranknet_loss), (listnet, listnet_loss)])
def test_backpropagation_follows_the_papers_loss_and_ignores_padding(learner, loss):
    random = np.random.default_rng(0)
    inputs, flat = random.normal(size=(1, 4, 3)), random.normal(size=10)

    def unpack(flat):
        return [flat[:6].reshape(3, 2), flat[6:8], flat[8:]]

    def loss_at(flat):
        hidden, biases, output = unpack(flat)
        return loss(np.tanh(inputs[0] @ hidden + biases) @ output)

    slopes = backpropagate(learner.gradient, unpack(flat), inputs, LABELS, REAL)
    assert np.concatenate([each.ravel() for each in slopes]) == pytest.approx(approx_fprime(flat, loss_at), abs=1e-5)


def test_lambdarank_weighs_a_pair_by_the_ndcg_of_swapping_it():
    random = np.random.default_rng(0)
    scores, labels = random.normal(size=13), random.integers(0, 3, 13)
    lists = Lists("q", np.array([13]), scores[:, None], labels)
    wanted = np.zeros(14)
    for i, j in permutations(range(13), 2):
        if labels[i] > labels[j]:
            swapped = scores.copy()
            swapped[[i, j]] = scores[[j, i]]
            pull = abs(lists.ndcg(swapped) - lists.ndcg(scores))[0] / (1 + np.exp(scores[i] - scores[j]))
            wanted[[i, j]] += [-pull, pull]
    found = lambdarank.gradient(np.append(scores, 9)[None], np.append(labels, 0)[None], np.arange(14)[None] < 13)
    assert found[0] == pytest.approx(wanted, abs=1e-6)


def test_rankboost_equals_the_papers_loop_over_explicit_pairs():
    lists = make_lists(3, 4).with_preferences()
    better, worse = np.nonzero((lists.labels[:, None] > lists.labels) & (lists.owners[:, None] == lists.owners))
    weights = np.full(len(better), 1 / len(better))
    for feature, threshold, _, alpha in rankboost.boost(lists, 5).trees:
        above = (lists.features[:, feature] > threshold).astype(int)
        margins = above[better] - above[worse]
        r = weights @ margins
        assert alpha == pytest.approx(np.log((1 + r) / (1 - r)) / 2)
        assert abs(r) > 0.2
        weights *= np.exp(-alpha * margins)
        weights /= weights.sum()


def test_adarank_weighs_features_as_the_paper_does_and_is_not_captured_by_the_strongest():
    features = np.array([[0, 0.1], [1, 0], [0, 0.1], [1, 0], [0.1, 0], [0, 1]])
    lists = Lists("abc", np.array([2, 2, 2]), features, np.array([0, 1] * 3))
    wrong = 1 / np.log2(3)
    attention = softmax([-1, -1, -wrong])
    first, second = np.arctanh((2 + wrong) / 3), np.arctanh(attention @ [wrong, wrong, 1])
    rounds = [model.weights for model in islice(adarank.boost(lists), 2)]
    assert np.array(rounds) == pytest.approx(np.array([[first, 0], [first, second]]))


def test_coordinate_ascent_never_loses_ground_and_finds_the_true_weights():
    lists = TRAINING.with_preferences()
    models = list(coordinate_ascent.ascend(lists, np.random.default_rng(0)))
    ndcgs = [lists.ndcg(model.score(lists.features)).mean() for model in models]
    assert ndcgs == sorted(ndcgs)
    weights = np.array(models[-1].weights[:3]) * [1, 1000, 0.01]
    assert weights / weights.sum() == pytest.approx([0, 0.5, 0.5], abs=0.05)
