"""nDCG@10 of every recommender against the interests that researchers declared, with 95% intervals.

    python -m benchmarks.profiles [--peers PYTHON]

`perito` is cross-validated by researcher: nobody is scored by weights that were fitted to their own interests.
PYTHON is that of an environment with YAKE and KeyBERT; docs/recommenders.md says how to make one.
"""

import argparse
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Mapping
from random import Random

import numpy as np
import orjson

from benchmarks.profile_sets import SETS, fold, ndcg, read_set
from benchmarks.train_perito import make_examples, random_studies, train
from recommenders.fusion.network import Network
from recommenders.fusion.verdicts import Verdict, Verdicts
from recommenders.metrics.significance import estimate
from recommenders.names import BUILT_IN, PERITO, THESIS
from recommenders.pooling import pool
from recommenders.profiling import Profiler, Settings, count_study
from recommenders.records import Profile
from recommenders.text.analysis import analyse

FOLDS = 5
Networks = Mapping[str, Network]  # by researcher


class Trial:
    """One set of researchers, ranked under different conditions."""

    def __init__(self, name: str) -> None:
        self.people = read_set(name)
        self.scored = sorted(self.people.interests)
        self.analyses = {person: analyse(papers) for person, papers in sorted(self.people.bibliographies.items())}
        self.examples = list(make_examples(name, self.people))
        self.folds = {person: at % FOLDS for at, person in enumerate(Random(0).sample(self.scored, len(self.scored)))}
        self.whole = count_study(list(self.analyses.values()))

    def profiles(
        self, networks: Networks, size: int | None = None, judged: Iterable[Verdict] = (), **settings: list
    ) -> dict[str, Profile]:
        found, verdicts = {}, Verdicts.of(judged)
        for members in random_studies(list(self.analyses), size):
            if wanted := [person for person in members if person in networks]:
                study = count_study([self.analyses[person] for person in members]) if size else self.whole
                profiler = Profiler(study, Settings(), verdicts)
                for person in wanted:
                    profiler.settings = Settings(network=networks[person], **settings)
                    found[person] = profiler.profile(self.analyses[person], self.scored.index(person))
        return found

    def score(self, profiles: Mapping[str, Profile], recommender: str) -> np.ndarray:
        return self.score_tags({person: profile.texts(recommender) for person, profile in profiles.items()})

    def score_tags(self, tags: Mapping[str, list[str]]) -> np.ndarray:
        return np.array([ndcg(tags[person], self.people.interests[person]) for person in self.scored])

    def best_of_nine(self, profiles: Mapping[str, Profile]) -> np.ndarray:
        return max((self.score(profiles, name) for name in THESIS), key=np.mean)

    def after_judgments(self, networks: Networks, before: Mapping[str, Profile]) -> dict[str, Profile]:
        """Each half is ranked again once the other has graded its pools: 4 for a declared interest, and else 2."""
        after = {}
        for half in (0, 1):
            judged = []
            for judge, person in list(enumerate(self.scored))[half::2]:
                profile, wanted = before[person], set(map(fold, self.people.interests[person]))
                rankings = {name: [tag for tag, _ in ranking] for name, ranking in profile.rankings.items()}
                for tag in pool(rankings, Settings().pool_size, judge):
                    judged.append(
                        (judge, tag, 4 if fold(profile.tags[tag].text) in wanted else 2, profile.place_of(tag))
                    )
            after |= self.profiles({person: networks[person] for person in self.scored[1 - half :: 2]}, judged=judged)
        return after


def run_peers(python: str) -> dict[str, dict[str, list[str]]]:
    lines = subprocess.run([python, "-m", "benchmarks.profile_peers"], stdout=subprocess.PIPE, check=True).stdout
    tags: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for row in map(orjson.loads, lines.splitlines()):
        tags[row["recommender"]][row["researcher"]] = row["tags"]
    return tags


def measure(trial: Trial, networks: Networks, unseen: Network, peers: Mapping[str, Mapping]) -> dict[str, np.ndarray]:
    usual = trial.profiles(networks)
    rows = {name: trial.score(usual, name) for name in BUILT_IN}
    rows |= {peer: trial.score_tags(tags) for peer, tags in peers.items()}
    rows["perito, trained without the set"] = trial.score(trial.profiles(dict.fromkeys(networks, unseen)), PERITO)
    for label, conditions in [
        ("studies of ten", {"size": 10}),
        ("alone", {"size": 1}),
        ("no pipeline", {"pipelines": []}),
    ]:
        profiles = trial.profiles(networks, **conditions)
        rows[f"perito, {label}"] = trial.score(profiles, PERITO)
        rows[f"best of the nine, {label}"] = trial.best_of_nine(profiles)
    rows["perito, rise from others' grades"] = (
        trial.score(trial.after_judgments(networks, usual), PERITO) - rows[PERITO]
    )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peers", metavar="PYTHON")
    python = parser.parse_args().peers
    peers = run_peers(python) if python else {}
    trials = {name: Trial(name) for name in SETS}
    examples = [(example, trial.folds[example.researcher]) for trial in trials.values() for example in trial.examples]
    by_fold = [train([example for example, own in examples if own != held_out]) for held_out in range(FOLDS)]
    columns = []
    for name, trial in trials.items():
        unseen = train([example for example, _ in examples if example.set_name != name])
        columns.append(measure(trial, {person: by_fold[at] for person, at in trial.folds.items()}, unseen, peers))
    print(f"| | {' | '.join(SETS)} |\n|---{'|---' * len(SETS)}|")
    for row in columns[0]:
        cells = (estimate(column[row]) for column in columns)
        print(f"| {row} | {' | '.join(f'{cell.mean:.3f} ± {cell.margin:.3f}' for cell in cells)} |")


if __name__ == "__main__":
    main()
