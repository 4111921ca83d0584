import json
import subprocess
import sys

import numpy as np
import pytest

from recommenders.learning.lists import Lists
from recommenders.learning.models import Linear, Trees, choose_best, dump_model, load_model

ROWS = np.array([[0.5, 0], [1, 0], [1, 3]])
STORED = {
    '{"format": 1, "kind": "linear", "weights": [2, -1]}': [1, 2, -1],
    '{"format": 1, "kind": "network", "hidden": [[2], [0]], "biases": [-1], "output": [3]}': [0, 2.28478, 2.28478],
    '{"format": 1, "kind": "trees", "trees": [[0, 0.5, 1, [1, 2, 10, 20]], 100]}': [101, 110, 120],
}


@pytest.mark.parametrize("stored", STORED)
def test_format_1_keeps_its_meaning(stored):
    model = load_model(json.loads(stored))
    assert model.score(ROWS) == pytest.approx(STORED[stored], abs=1e-5)
    assert model.score(ROWS[:0]).tolist() == []
    assert json.dumps(dump_model(model)) == stored


def test_a_newer_format_is_refused():
    with pytest.raises(ValueError, match="in format 2"):
        load_model({"format": 2, "kind": "linear", "weights": [1]})


def test_a_tree_may_use_all_64_leaves():
    tree = 63.0
    for leaf in reversed(range(63)):
        tree = [0, leaf, float(leaf), tree]
    values = np.arange(640) % 64
    assert Trees([tree]).score(values[:, None]).tolist() == values.tolist()


def test_validation_chooses_the_stage():
    validation = Lists("q", np.array([3]), ROWS, np.array([0, 1, 2]))
    trees = [[0, 0.5, 0, 1], [1, 2, 0, 1], [0, 0.5, 9, 0]]
    assert Trees(trees).best_prefix(validation).trees == trees[:2]
    models = [Linear([1, 0]), Linear([-1, 0]), Linear([1, 1])]
    assert [choose_best(models, validation, patience) for patience in (1, 2)] == [models[0], models[2]]


def test_scoring_loads_no_learning_library():
    code = "import sys, recommenders.learning.features, recommenders.learning.protocol; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"lightgbm", "sklearn", "scipy.stats"} & set(loaded)
