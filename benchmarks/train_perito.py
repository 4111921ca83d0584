"""Remakes the weights of the `perito` recommender from the four benchmark sets.

    python -m benchmarks.train_perito

Each researcher who declared interests is seen in their whole set, in small random studies and alone, so that one
model serves studies of any size. The loss is the cross-entropy of their interests under a softmax over their shortlist.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import orjson

from benchmarks.profile_sets import SETS, ProfileSet, fold, read_set
from recommenders.fusion.features import shortlist
from recommenders.fusion.network import WEIGHTS, Network
from recommenders.fusion.ranking import SHORTLIST
from recommenders.fusion.usage import Usage, merge_usage
from recommenders.normal_form import form
from recommenders.text.analysis import analyse
from recommenders.text.candidates import Candidates

# Study sizes, and how much each counts. None is the whole set.
STUDIES = {None: 1.0, 60: 0.3, 10: 0.3, 1: 0.3}
NETWORKS, HIDDEN, EPOCHS, BATCH = 4, 32, 14, 32
RATE, DECAY, DROPOUT = 4e-3, 0.2, 0.12
DISCOUNTS = 1 / np.log2(np.arange(10) + 2)


class Example(NamedTuple):
    set_name: str
    researcher: str
    size: int | None
    features: np.ndarray
    gains: np.ndarray  # each tag's share of the researcher's ideal DCG, were it first
    names: list[str]


def random_studies(people: Sequence[str], size: int | None) -> list[list[str]]:
    shuffled = Random(size).sample(sorted(people), len(people)) if size else sorted(people)
    return [shuffled[start : start + (size or len(people))] for start in range(0, len(people), size or len(people))]


def make_examples(name: str, people: ProfileSet) -> Iterator[Example]:
    usages = {person: Usage(Candidates(analyse(papers))) for person, papers in people.bibliographies.items()}
    for size in STUDIES:
        for members in random_studies(list(usages), size):
            study = merge_usage([usages[person].rows() for person in members], len(members))
            for person in members:
                if interests := people.interests.get(person):
                    tags, features, names = shortlist(usages[person], study, SHORTLIST)
                    wanted = np.array([form(interest).key for interest in interests], dtype=np.uint64)
                    hits = np.isin(usages[person].candidates.keys[tags], wanted)
                    gains = hits / DISCOUNTS[: len(set(map(fold, interests)))].sum()
                    yield Example(name, person, size, np.ascontiguousarray(features), gains, names)


def train(examples: Sequence[Example], networks: int = NETWORKS) -> Network:
    """Several small networks, averaged into one whose weights take the features as they are."""
    examples = [example for example in examples if example.gains.any()]
    sample = np.concatenate([example.features[::10] for example in examples])
    mean, deviation = sample.mean(axis=0), sample.std(axis=0) + 1e-3
    sizes = Counter(example.set_name for example in examples)
    inputs = [(example.features - mean) / deviation for example in examples]
    targets = [
        (example.gains * STUDIES[example.size] * (len(examples) / sizes[example.set_name]) ** 0.5).astype(np.float32)
        for example in examples
    ]
    linear, hidden, biases, outputs = zip(*(_fit(inputs, targets, seed) for seed in range(networks)), strict=True)
    weights = np.hstack(hidden) / deviation[:, None]
    return Network(
        examples[0].names,
        np.mean(linear, axis=0) / deviation,
        weights,
        np.hstack(biases) - mean @ weights,
        np.hstack(outputs) / networks,
    )


def _fit(inputs: list[np.ndarray], targets: list[np.ndarray], seed: int) -> list[np.ndarray]:
    """AdamW. Dropout takes a feature away from all of a researcher's tags at once."""
    random, width = np.random.default_rng(seed), inputs[0].shape[1]
    starts = [
        np.zeros(width),
        random.normal(0, 0.03, (width, HIDDEN)),
        np.zeros(HIDDEN),
        random.normal(0, 0.05, HIDDEN),
    ]
    weights = [start.astype(np.float32) for start in starts]
    means, squares = [np.zeros_like(each) for each in weights], [np.zeros_like(each) for each in weights]
    order = np.concatenate([random.permutation(len(inputs)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH)
    for step, batch in enumerate(batches, start=1):
        kept = ((random.random((len(batch), width)) > DROPOUT) / (1 - DROPOUT)).astype(np.float32)
        features = np.concatenate([inputs[example] * mask for example, mask in zip(batch, kept, strict=True)])
        gradients = _gradients(weights, features, [targets[example] for example in batch])
        rate = RATE * min(1, 2 * (1 - step / len(batches)))
        for weight, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= rate * (mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + DECAY * weight)
    return weights


def _gradients(weights: list[np.ndarray], features: np.ndarray, targets: list[np.ndarray]) -> list[np.ndarray]:
    linear, inputs, biases, outputs = weights
    sizes, wanted = [len(target) for target in targets], np.concatenate(targets)
    starts = np.cumsum(sizes) - sizes
    hidden = np.maximum(features @ inputs + biases, 0)
    scores = hidden @ outputs + features @ linear
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    error = odds * np.repeat(np.add.reduceat(wanted, starts) / np.add.reduceat(odds, starts), sizes) - wanted
    back = np.outer(error, outputs) * (hidden > 0)
    return [error @ features, features.T @ back, back.sum(axis=0), error @ hidden]


def write(network: Network) -> None:
    """A line for each feature: its linear weight, and then its weight into each hidden unit."""

    def numbers(values: np.ndarray) -> str:
        return orjson.dumps(np.round(values.astype(float), 4).tolist()).decode()

    rows = zip(network.features, np.column_stack([network.linear, network.inputs]), strict=True)
    features = ",\n".join(f'"{name}": {numbers(row)}' for name, row in rows)
    rest = f'"biases": {numbers(network.biases)},\n"outputs": {numbers(network.outputs)}'
    WEIGHTS.write_text(f'{{"features": {{\n{features}\n}},\n{rest}}}\n')


if __name__ == "__main__":
    write(train([example for name in SETS for example in make_examples(name, read_set(name))]))
