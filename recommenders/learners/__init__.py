"""The thesis's nine learners. Each is a module with `train(training, validation, seed) -> Model`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from recommenders.learning.lists import Lists
    from recommenders.learning.models import Model

FOLDS = 5
LEARNERS = {
    "mart": "MART",
    "random-forests": "Random Forests",
    "lambdamart": "LambdaMART",
    "ranknet": "RankNet",
    "lambdarank": "LambdaRank",
    "listnet": "ListNet",
    "rankboost": "RankBoost",
    "adarank": "AdaRank",
    "coordinate-ascent": "Coordinate Ascent",
}


class Unavailable(ValueError):
    """A learner's library cannot be loaded on this machine."""


class Unlearnable(ValueError):
    """The training data prefer no candidate to another."""


def train(learner: str, training: "Lists", validation: "Lists", seed: int = 0) -> "Model":
    """Fit a model to `training`, choosing among its settings and stages by nDCG@10 on `validation`."""
    # Pages and commands list the learners far more often than they train one, so libraries are loaded only here.
    from numpy.random import default_rng
    from threadpoolctl import threadpool_limits

    if learner not in LEARNERS:
        raise ValueError(f"There is no learner called “{learner}”. Choose from {', '.join(LEARNERS)}.")
    if not training.with_preferences().queries:
        raise Unlearnable("There is nothing to learn from: within each training list, all labels are equal.")
    module = import_module(f"{__name__}.{learner.replace('-', '_')}")
    # Ties keep a list's order, so in a file sorted by label a model would do best by scoring everything alike.
    random = default_rng(seed)
    # Workers already use every core, and one thread gives the same sums on any of them.
    with threadpool_limits(1):
        return module.train(training.shuffled(random), validation.shuffled(random), seed)
