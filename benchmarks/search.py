"""Expert search, reviewer finding and similar researchers against plain baselines, on the sets of real profiles.

    python -m benchmarks.search [SET...] [--home FOLDER]

Each set is imported, generated and indexed as a user would; nobody has graded anything. One publication with an
abstract is held back from each researcher of `apella` and `vis`, to find reviewers for.
"""

import argparse
import gzip
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any

import numpy as np
from scipy.stats import wilcoxon
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from benchmarks.installing import own_installation
from benchmarks.profile_sets import DATA, SETS, fold, ndcg, read_set
from recommenders.terms import terms
from tests.programs import Installation

FEWEST_PEOPLE = 3
SHORTEST_ABSTRACT = 300
K1, B = 1.2, 0.75

Person = dict[str, Any]


class BM25:
    """Over the same terms and fields as Perito's search, so that only the ranking differs."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.vectorizer = CountVectorizer(analyzer=terms, dtype=float)
        counts = self.vectorizer.fit_transform(texts).tocoo()
        lengths = np.bincount(counts.row, counts.data, len(texts))
        having = np.bincount(counts.col)
        idf = np.log1p((len(texts) - having + 0.5) / (having + 0.5))
        norm = K1 * (1 - B + B * lengths[counts.row] / lengths.mean())
        counts.data = idf[counts.col] * counts.data * (K1 + 1) / (counts.data + norm)
        self.weights = counts.tocsc()

    def score(self, query: str) -> np.ndarray:
        asked = self.vectorizer.transform([query])
        return self.weights[:, asked.indices] @ asked.data


class Baselines:
    def __init__(self, people: list[Person]) -> None:
        papers = [[text_of(paper) for paper in person["publications"]] for person in people]
        self.keys = [person["id"] for person in people]
        self.joined = [" ".join(theirs) for theirs in papers]
        self.owners = np.repeat(np.arange(len(people)), [len(theirs) for theirs in papers])
        self.by_person, self.by_paper = BM25(self.joined), BM25([text for theirs in papers for text in theirs])

    def rank(self, query: str) -> dict[str, list[str]]:
        scores, best = self.by_paper.score(query), np.zeros(len(self.keys))
        np.maximum.at(best, self.owners, scores)
        return {
            "BM25, papers joined": self.order(self.by_person.score(query)),
            "BM25, papers summed": self.order(np.bincount(self.owners, scores, len(self.keys))),
            "BM25, best paper": self.order(best),
        }

    def order(self, scores: np.ndarray) -> list[str]:
        return [self.keys[n] for n in np.argsort(-scores, kind="stable") if scores[n] > 0]


def text_of(paper: dict[str, Any]) -> str:
    return " ".join([paper["title"], *paper.get("keywords", []), paper.get("venue") or "", paper.get("abstract") or ""])


def read_people(name: str) -> tuple[list[Person], list[tuple[str, set[str]]]]:
    """The people without the publications that are held back, and each of those with its authors."""
    with gzip.open(DATA / "profiles" / f"{name}.jsonl.gz") as lines:
        people = [json.loads(line) for line in lines]
    held, authors, random = {}, defaultdict(set), Random(0)
    for person in people:
        if whole := [p for p in person["publications"] if len(p.get("abstract") or "") >= SHORTEST_ABSTRACT]:
            paper = random.choice(whole)
            held[fold(paper["title"])] = f"{paper['title']}. {paper['abstract']}"[:5000]
    for person in people:
        for paper in person["publications"]:
            authors[fold(paper["title"])].add(person["id"])
        person["publications"] = [paper for paper in person["publications"] if fold(paper["title"]) not in held]
    return people, [(text, authors[title]) for title, text in held.items()]


def report(title: str, cases: list[tuple[dict[str, list[str]], set[str]]]) -> None:
    """Mean nDCG@10, and how likely Perito's difference from each baseline would be by chance."""
    scores = {name: [ndcg(runs[name], list(wanted)) for runs, wanted in cases] for name in cases[0][0]}
    print(f"  {title}, {len(cases)} queries")
    for name, values in scores.items():
        chance = "" if name == "Perito" else f"  (Wilcoxon p = {wilcoxon(values, scores['Perito']).pvalue:.2g})"
        print(f"    {mean(values):.3f}  {name}{chance}", flush=True)


def measure(perito: Installation, name: str) -> None:
    # Django's models can be imported only once the data folder is known.
    from expertise.studies import find_study
    from search.claims import Claims
    from search.experts import find_experts
    from search.index.sweeping import update_index
    from search.neighbours import similar_researchers
    from search.queries import Query
    from search.reviewers import find_reviewers

    people, manuscripts = read_people(name)
    (file := perito.home / f"{name}.jsonl").write_text("".join(json.dumps(person) + "\n" for person in people))
    perito.run("import", slug := f"search-{name}", file)
    perito.run("generate", slug)
    update_index(study := find_study(slug))
    baselines, interests = Baselines(people), read_set(name).interests
    print(name)

    declaring, spelling = defaultdict(set), {}
    for key, theirs in interests.items():
        for interest in theirs:
            declaring[fold(interest)].add(key)
            spelling.setdefault(fold(interest), interest)
    cases = []
    for interest, wanted in declaring.items():
        if len(wanted) >= FEWEST_PEOPLE and terms(typed := spelling[interest]):
            found = [hit.entry["key"] for hit in find_experts(study, Query.parse(typed)).hits]
            runs = {"Perito": found, **baselines.rank(typed)}
            cases.append(({name: [key for key in run if key in interests] for name, run in runs.items()}, wanted))
    report("Experts: who declared this interest", cases)

    cases = []
    for text, authors in manuscripts:
        found = [hit.entry["key"] for hit in find_reviewers(study, text).hits]
        cases.append(({"Perito": found, **baselines.rank(text)}, authors))
    if cases:
        report("Reviewers: who wrote this unseen abstract", cases)

    vectors = TfidfVectorizer(analyzer=terms, sublinear_tf=True).fit_transform(baselines.joined)
    cosines = (vectors @ vectors.T).toarray() * (1 - np.eye(len(people)))
    keys, cases = dict(study.researchers.values_list("id", "key")), []
    for researcher in study.researchers.all():
        key = researcher.key
        if wanted := {other for interest in interests.get(key, []) for other in declaring[fold(interest)]} - {key}:
            alike = similar_researchers(researcher, Claims(study.id, [researcher.id]).all())
            runs = {"Perito": [keys[neighbour.researcher] for neighbour in alike]}
            cases.append((runs | {"TF-IDF cosine": baselines.order(cosines[baselines.keys.index(key)])}, wanted))
    report("Similar researchers: who shares a declared interest", cases)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", default=SETS, metavar="SET")
    parser.add_argument("--home", type=Path, help="a data folder to keep the studies in, which makes repeats quick")
    arguments = parser.parse_args()
    with own_installation(arguments.home) as installation:
        for set_name in arguments.sets:
            measure(installation, set_name)
