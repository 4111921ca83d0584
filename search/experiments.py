"""The C-SEARCH paper's experiment: label a whole list, then see what each method makes of a few marks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from expertise.errors import Refusal
from recommenders.feedback import DEFAULT, METHODS, Marks, rerank
from recommenders.feedback.curves import Comparison, Point, Verdict, average_precision, compare, curve
from search.feedback import embeddings_of, positions_of, result_list
from search.models import Experiment, Listing

ENGINE = "engine"
OWN_MARKS = "own"
# The paper's volunteers marked this many relevant and irrelevant results.
FIRST_MARKS = {"3-3": (3, 3), "3-2": (3, 2), "2-3": (2, 3), "2-2": (2, 2), "1-1": (1, 1)}


class Outcome(NamedTuple):
    name: str
    label: str
    keys: list[str]
    curve: list[Point]
    average_precision: float
    against_engine: Comparison | None


def start_experiment(listing: Listing) -> Experiment:
    """Takes a copy of the list, whose marks become its first labels."""
    copied = {name: getattr(listing, name) for name in ("study", "source", "query", "results", "vectors", "marks")}
    return Experiment.objects.create(**copied, labels=listing.marks)


def label_results(experiment: Experiment, labels: dict[str, bool | None]) -> None:
    if not labels.keys() <= positions_of(experiment).keys():
        raise Refusal("The results have changed since this page was loaded. Reload it.")
    experiment.labels = {key: label for key, label in (experiment.labels | labels).items() if label is not None}
    experiment.save(update_fields=["labels", "updated_at"])


def label_rest_irrelevant(experiment: Experiment) -> None:
    label_results(experiment, {key: False for key in positions_of(experiment) if key not in experiment.labels})


def mark_choices(experiment: Experiment) -> dict[str, str]:
    """The sets of marks that can be tried, the default first."""
    own = {OWN_MARKS: "Those made before labelling"} if experiment.marks else {}
    relevant = sum(experiment.labels.values())
    return own | {
        name: f"The first {wanted} relevant and {unwanted} not relevant"
        for name, (wanted, unwanted) in FIRST_MARKS.items()
        if wanted < relevant and unwanted <= len(experiment.labels) - relevant
    }


def run_experiment(experiment: Experiment, choice: str = "", *, with_marked: bool = False) -> list[Outcome]:
    """The engine's order and then each method's. Marked results are left out unless asked for: they are free hits."""
    if experiment.unlabelled:
        raise Refusal("Label every result first.")
    choices = mark_choices(experiment)
    if not choices:
        raise Refusal("A comparison needs at least two relevant results and one that is not.")
    marks = _marks(experiment, choice if choice in choices else next(iter(choices)))
    left_out = set() if with_marked else {*marks.relevant, *marks.irrelevant}
    outcomes: list[Outcome] = []
    for name, order in _orders(experiment, marks):
        keys = [experiment.results[position]["key"] for position in order if position not in left_out]
        relevance = [experiment.labels[key] for key in keys]
        if not (points := curve(relevance)):
            raise Refusal("Every relevant result is among these marks, so none is left to find. Choose other marks.")
        label = METHODS[name].label if outcomes else "The engine's order"
        verdicts = compare(points, outcomes[0].curve) if outcomes else None
        outcomes.append(Outcome(name, label, keys, points, average_precision(relevance), verdicts))
    return outcomes


def _marks(experiment: Experiment, choice: str) -> Marks:
    given = experiment.marks if choice == OWN_MARKS else experiment.labels
    relevant, irrelevant = (
        [position for key, position in positions_of(experiment).items() if given.get(key) is kind]
        for kind in (True, False)
    )
    if choice == OWN_MARKS:
        # They were made on a list that moved with each, so the engine's order does not tell what was passed over.
        return Marks(relevant, irrelevant, [])
    return Marks.from_the_top(relevant[: FIRST_MARKS[choice][0]], irrelevant[: FIRST_MARKS[choice][1]])


def _orders(experiment: Experiment, marks: Marks) -> list[tuple[str, list[int]]]:
    embedded = experiment.vectors is not None
    vectors = embeddings_of(experiment)
    basis = [marks.relevant, marks.irrelevant, marks.passed, vectors is not None]
    if experiment.rankings.get("basis") != basis:
        results = result_list(experiment)
        orders = {name: rerank(results, marks, name, vectors) for name in METHODS}
        experiment.rankings = {"basis": basis, "orders": orders}
        # Unless a withdrawal took a result away meanwhile.
        unchanged = Experiment.objects.filter(id=experiment.id, updated_at=experiment.updated_at)
        unchanged.update(rankings=experiment.rankings, **({} if embedded else {"vectors": experiment.vectors}))
    names = [name for name in METHODS if vectors is not None or name != DEFAULT]
    return [(ENGINE, list(range(len(experiment.results)))), *((n, experiment.rankings["orders"][n]) for n in names)]


def finished_runs(experiments: Iterable[Experiment]) -> Iterator[tuple[Experiment, list[Outcome]]]:
    """Those that can be compared, each with its default marks."""
    for experiment in experiments:
        try:
            yield experiment, run_experiment(experiment)
        except Refusal:
            continue


class Tally(NamedTuple):
    label: str
    mean_average_precision: float
    better: int
    neutral: int
    worse: int


def tally(runs: Iterable[list[Outcome]]) -> list[Tally]:
    """For each method, the queries that it helped and hurt by the paper's first criterion."""
    by_label: dict[str, list[Outcome]] = {}
    for outcomes in runs:
        for outcome in outcomes:
            by_label.setdefault(outcome.label, []).append(outcome)
    tallies = []
    for label, outcomes in by_label.items():
        verdicts = Counter(outcome.against_engine.height for outcome in outcomes if outcome.against_engine)
        mean = sum(outcome.average_precision for outcome in outcomes) / len(outcomes)
        tallies.append(Tally(label, mean, *(verdicts[verdict] for verdict in Verdict)))
    return tallies


def qrels_lines(experiments: Iterable[Experiment]) -> Iterator[str]:
    for experiment in experiments:
        for key in filter(experiment.labels.__contains__, positions_of(experiment)):
            yield f"q{experiment.id} 0 {key} {experiment.labels[key]:d}\n"


def topic_lines(experiments: Iterable[Experiment]) -> Iterator[str]:
    for experiment in experiments:
        yield f"q{experiment.id}\t{experiment.source}: {' '.join(experiment.query.split())}\n"
