import numpy as np
import pytest

from recommenders.learners import LEARNERS, train
from recommenders.learning import protocol
from recommenders.learning.lists import Lists
from recommenders.learning.models import Linear
from recommenders.metrics.significance import compare


def random_lists(count, size=12, width=4):
    random = np.random.default_rng(1)
    features = random.random((count * size, width), np.float32)
    return Lists([f"r{n}" for n in range(count)], np.full(count, size), features, (features[:, 0] * 3).astype(int))


def test_folds_are_even_and_ignore_the_order_of_researchers():
    names = [f"r{n}" for n in range(23)]
    folds = protocol.assign_folds(names)
    assert np.bincount(folds).tolist() == [5, 5, 5, 4, 4]
    assert protocol.assign_folds(names[::-1]).tolist() == folds[::-1].tolist()
    assert protocol.assign_folds(names, seed=1).tolist() != folds.tolist()


def test_three_folds_train_one_validates_and_the_fifth_is_never_seen(monkeypatch):
    lists, seen = random_lists(10), []
    fold_of = dict(zip(lists.queries, protocol.assign_folds(lists.queries), strict=True))

    def record(learner, training, validation, seed):
        seen.append([sorted({fold_of[query] for query in part.queries}) for part in (training, validation)])
        return Linear([0, 1, 0, 0])

    monkeypatch.setattr(protocol, "train", record)
    assert protocol.cross_validate("mart", lists) == pytest.approx(lists.ndcg(lists.features[:, 1]))
    assert seen == [[[2, 3, 4], [1]], [[0, 3, 4], [2]], [[0, 1, 4], [3]], [[0, 1, 2], [4]], [[1, 2, 3], [0]]]


def test_no_learner_gains_on_shuffled_grades_although_each_would_from_a_leak():
    real, random = random_lists(30, width=24), np.random.default_rng(0)
    lists = Lists(real.queries, real.sizes, real.features, random.permutation(real.labels))
    chance = np.mean([lists.ndcg(random.random(len(lists.labels))) for _ in range(200)], axis=0)

    def gaining(score):
        values = {"chance": chance} | {learner: score(learner) for learner in LEARNERS}
        tests = compare(values, [(learner, "chance") for learner in LEARNERS])
        return [test.first for test in tests if test.significant and test.difference.mean > 0]

    assert gaining(lambda learner: protocol.cross_validate(learner, lists)) == []
    assert gaining(lambda learner: lists.ndcg(train(learner, lists, lists).score(lists.features))) == list(LEARNERS)


def test_information_gain_in_bits():
    features = np.array([[0, 0, 0.5, 0], [0, 1, 0.5, 0], [1, 0, 0.5, 0], [1, 1, 0.5, 0.2]])
    lists = Lists("q", np.array([4]), features, np.array([0, 0, 2, 2]))
    assert protocol.information_gain(lists) == pytest.approx([1, 0, 0, 0.311278], abs=1e-6)


def test_removal_starts_with_the_least_informative_and_keeps_the_last():
    assert protocol.plan_removal([0.2, 0.1, 0.3]) == [(1, [0, 2]), (0, [2])]
