"""Relevance feedback: every method under several kinds of user, and cross-validation of the default.

    python -m benchmarks.feedback FILE [--cross-validate]

FILE is AMBIENT, or researchers with abstracts in the import format, from whose publications lists are made.
Only unmarked results are scored. "Worse" is the share of cases that end below the engine's order.
"""

import argparse
import gzip
import itertools
import json
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from statistics import mean, median
from typing import Any

import numpy as np

from expertise.readers.text import plain
from recommenders.embeddings import Vectors, load_embedder
from recommenders.feedback import METHODS, Marks, Result, ResultList, propagation, rerank
from recommenders.feedback.curves import average_precision
from recommenders.terms import terms


@dataclass(frozen=True)
class Intent:
    query: str
    results: ResultList
    vectors: Vectors
    relevant: list[int]
    irrelevant: list[int]


def at_random(intent: Intent, seed: int) -> Marks:
    draw = random.Random(seed)
    return Marks.from_the_top(draw.sample(intent.relevant, 3), draw.sample(intent.irrelevant, 3))


USERS: dict[str, Callable[[Intent], list[Marks]]] = {
    "first 3 and 3": lambda i: [Marks.from_the_top(i.relevant[:3], i.irrelevant[:3])],
    "random 3 and 3": lambda i: [at_random(i, seed) for seed in range(5)],
    "3 relevant only": lambda i: [Marks.from_the_top(i.relevant[:3], [])],
    "1 relevant only": lambda i: [Marks.from_the_top(i.relevant[:1], [])],
    "3 irrelevant only": lambda i: [Marks.from_the_top([], i.irrelevant[:3])],
    "1 of 3 irrelevant is wrong": lambda i: [Marks.from_the_top(i.relevant[:3], [*i.irrelevant[:2], i.relevant[3]])],
}

GRID = [
    propagation.Settings(*values)
    for values in itertools.product((7, 10, 15), (0.7, 0.8, 0.9), (0, 3), (0.1, 0.25, 0.5), (0, 0.5), (0, 1))
]


def read_lines(path: str) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def publication_cases(people: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Lists of 100 publications with one word in their titles. One author's are the relevant ones."""
    authors, titled = defaultdict(set), defaultdict(dict)
    for person in people:
        for paper in filter(lambda paper: paper.get("abstract"), person["publications"]):
            authors[key := paper["title"].lower()[:40]].add(person["id"])
            for word in filter(lambda word: word.isalpha() and terms(word), paper["title"].lower().split()):
                titled[word][key] = {"id": key, "title": paper["title"], "snippet": paper["abstract"][:260]}
    draw = random.Random(0)
    for word in draw.sample([word for word, papers in titled.items() if len(papers) >= 100], 30):
        results = draw.sample(list(titled[word].values()), 100)
        for author, count in Counter(a for result in results for a in sorted(authors[result["id"]])).most_common(4):
            if count >= 6:
                theirs = [result["id"] for result in results if author in authors[result["id"]]]
                yield {"query": word, "results": results, "relevant": theirs}


def embed_intents(cases: Iterable[dict[str, Any]]) -> list[Intent]:
    embedder = load_embedder()
    if embedder is None:
        raise SystemExit("The embedding model could not be fetched.")
    intents, lists, seconds = [], {}, []
    for case in cases:
        if case["query"] not in lists:
            results = ResultList([Result(plain(r["title"]), plain(r["snippet"])) for r in case["results"]])
            start = time.process_time()
            lists[case["query"]] = results, embedder.embed(results.texts, case["query"])
            seconds.append(time.process_time() - start)
        wanted = [r["id"] in case["relevant"] for r in case["results"]]
        relevant, irrelevant = ([p for p, w in enumerate(wanted) if w == kind] for kind in (True, False))
        intents.append(Intent(case["query"], *lists[case["query"]], relevant, irrelevant))
    print(f"{len(intents)} intents of {len(lists)} queries; embedding a list takes {median(seconds):.2f} CPU-seconds\n")
    return intents


def precision(order: list[int], intent: Intent, marks: Marks) -> float:
    marked = {*marks.relevant, *marks.irrelevant}
    return average_precision([position in intent.relevant for position in order if position not in marked])


def compare_methods(intents: list[Intent]) -> None:
    print("| Marks | engine |", " | ".join(METHODS), "|\n" + "|---" * (len(METHODS) + 2) + "|")
    for user, mark in USERS.items():
        cases = [(intent, marks) for intent in intents for marks in mark(intent)]
        before = [precision(list(range(len(i.results))), i, marks) for i, marks in cases]
        cells = [f"{mean(before):.3f}"]
        for method in METHODS:
            after = [precision(rerank(i.results, marks, method, i.vectors), i, marks) for i, marks in cases]
            cells.append(f"{mean(after):.3f} ({mean(a < b for a, b in zip(after, before, strict=True)):.0%} worse)")
        print(f"| {user} |", " | ".join(cells), "|")


def cross_validate(intents: list[Intent]) -> None:
    """Score each query with the settings that did best on all the other queries."""
    queries = np.array([intent.query for intent in intents])
    for name, embeds in (("words and meaning", True), ("words alone", False)):
        table = np.array([[_with(settings, intent, embeds) for intent in intents] for settings in GRID])
        held_out = [table[table[:, queries != query].mean(axis=1).argmax(), n] for n, query in enumerate(queries)]
        means = table.mean(axis=1)
        print(
            f"\n{name}: MAP {mean(held_out):.3f} leaving one query out; the {len(GRID)} settings give "
            f"{means.min():.3f} to {means.max():.3f}, median {np.median(means):.3f}"
        )


def _with(settings: propagation.Settings, intent: Intent, embeds: bool) -> float:
    [marks] = USERS["first 3 and 3"](intent)
    scores = propagation.score(intent.results, marks, intent.vectors if embeds else None, settings)
    return precision(np.argsort(-scores, kind="stable").tolist(), intent, marks)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file")
    parser.add_argument("--cross-validate", action="store_true")
    arguments = parser.parse_args()
    rows = read_lines(arguments.file)
    embedded = embed_intents(publication_cases(rows) if "publications" in rows[0] else rows)
    compare_methods(embedded)
    if arguments.cross_validate:
        cross_validate(embedded)
