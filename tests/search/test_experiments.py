import pytest

from expertise.withdrawing import delete_researcher
from search.models import Experiment
from tests.search.faculty import add_pythons

LIST = "/studies/soil/search/experiments/"


@pytest.fixture
def pythons(study):
    return add_pythons(study)


@pytest.fixture
def experiment(console, pythons):
    listing = console.get("/studies/soil/search/?q=python").context["listing"]
    console.post(f"/studies/soil/search/lists/{listing.id}/", {"action": "experiment"})
    return Experiment.objects.get()


def change(console, experiment, **fields):
    return console.post(f"{experiment.get_absolute_url()}change/", fields, follow=True)


@pytest.fixture
def labelled(console, experiment, pythons):
    """The programmers, who are every second result, are the relevant ones."""
    for programmer in pythons[1::2]:
        change(console, experiment, mark=f"yes {programmer.key}")
    change(console, experiment, action="rest")
    return experiment


def test_curves_wait_for_every_label(console, experiment):
    assert console.get(experiment.get_absolute_url()).context["fault"] == "Label every result first."


def test_curves_and_criteria_for_the_engine_and_each_method(console, labelled):
    engine, *methods = console.get(labelled.get_absolute_url()).context["outcomes"]
    # Three marks of each kind leave nine relevant results among eighteen.
    assert [(p.seen, p.recall, p.precision) for p in engine.curve] == [(10, 5 / 9, 0.5), (18, 1, 0.5)]
    assert [method.name for method in methods] == ["propagation-words", "cotrain-product", "cotrain-ranks"]
    for method in methods:
        assert [(p.seen, p.recall, p.precision) for p in method.curve] == [(10, 1, 0.9)]
        assert set(vars(method.against_engine).values()) == {"better"}
    tallies = console.get(LIST).context["tallies"]
    assert [tally[1:] for tally in tallies] == [(0.5, 0, 0, 0), *[(1.0, 1, 0, 0)] * 3]


def test_marked_results_can_be_counted_as_the_paper_did(console, labelled):
    engine = console.get(labelled.get_absolute_url(), {"marks": "2-2", "with_marked": "on"}).context["outcomes"][0]
    assert [point.seen for point in engine.curve] == [10, 20, 24]


def test_labels_export_as_qrels(console, labelled, pythons):
    qrels = "".join(f"q{labelled.id} 0 {person.key} {n % 2}\n" for n, person in enumerate(pythons))
    assert console.get(f"{labelled.get_absolute_url()}export/qrels").text == qrels
    assert console.get(f"{LIST}export/qrels").text == qrels
    assert console.get(f"{LIST}export/topics").text == f"q{labelled.id}\tresearchers: python\n"


def test_an_unlabelled_result_has_no_line(console, experiment, pythons):
    for mark in (f"no {pythons[0].key}", f"yes {pythons[1].key}", f"none {pythons[1].key}"):
        change(console, experiment, mark=mark)
    assert console.get(f"{LIST}export/qrels").text == f"q{experiment.id} 0 {pythons[0].key} 0\n"


def test_a_withdrawal_takes_only_that_person_out(console, labelled, pythons):
    console.get(labelled.get_absolute_url())
    delete_researcher(pythons[5])
    stored = str(Experiment.objects.values().get())
    assert (pythons[5].key in stored, pythons[5].name in stored) == (False, False)
    assert len(console.get(f"{LIST}export/qrels").text.splitlines()) == 23
    assert len(console.get(labelled.get_absolute_url()).context["outcomes"][0].keys) == 17


def test_deleting_must_be_confirmed(console, experiment):
    change(console, experiment, action="delete", confirmation="")
    assert Experiment.objects.exists()
    change(console, experiment, action="delete", confirmation="Delete")
    assert not Experiment.objects.exists()
