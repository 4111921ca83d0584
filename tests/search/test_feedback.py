from datetime import timedelta

import pytest
from django.utils import timezone

from expertise.signals import ticked
from expertise.withdrawing import delete_researcher
from recommenders.feedback import WITHOUT_MODEL
from search.models import Listing
from tests.search.faculty import CODE, SNAKES, add_pythons, add_researcher


class Searcher:
    """An admin at one list of results, in which snakes and code come by turns."""

    def __init__(self, console, source):
        self.console, self.address = console, f"/studies/soil/search/?q=python&source={source}"
        self.listing = console.get(self.address).context["listing"]
        self.keys = list(self.listing.order)
        self.form = f"/studies/soil/search/lists/{self.listing.id}/"

    def post(self, **fields):
        return self.console.post(self.form, fields, headers={"Accept": "application/json"}).json()

    def mark(self, position, mark):
        return self.post(mark=f"{mark} {self.keys[position]}")

    def kinds(self, state):
        return "".join("sc"[self.keys.index(key) % 2] for key in state["order"])


@pytest.fixture
def pythons(study):
    return add_pythons(study)


@pytest.fixture
def searcher(console, pythons):
    return Searcher(console, "publications")


@pytest.mark.parametrize("source", ["researchers", "publications", "web"])
def test_one_mark_lifts_its_kind_and_moves_nothing_above_it(console, pythons, searxng, source):
    titles = [(SNAKES, CODE)[n % 2][n // 2 % 4] for n in range(24)]
    searxng.pages = [{"results": [{"url": f"https://example.org/{n}", "title": t} for n, t in enumerate(titles)]}]
    searcher = Searcher(console, source)
    state = searcher.mark(3, "yes")
    assert state["order"][:4] == searcher.keys[:4]
    assert searcher.kinds(state) == "scsc" + "c" * 10 + "s" * 10
    assert state["status"] == f"1 relevant, 0 not relevant. {WITHOUT_MODEL}"


def test_with_the_model_a_list_is_embedded_once(searcher, embedding_model, monkeypatch):
    searcher.post(action="prepare")
    monkeypatch.setattr("search.feedback.load_embedder", None)
    state = searcher.mark(0, "yes")
    assert (searcher.kinds(state), state["status"]) == ("s" * 12 + "c" * 12, "1 relevant, 0 not relevant.")


def test_every_change_can_be_undone(searcher):
    states = [searcher.post(), searcher.mark(1, "yes"), searcher.mark(0, "no"), searcher.mark(1, "none")]
    states.append(searcher.post(action="reorder", method="cotrain-ranks"))
    assert searcher.post(action="clear")["order"] == searcher.keys
    assert [searcher.post(action="undo") for _ in range(6)] == [*reversed(states), states[0]]


@pytest.mark.parametrize("method", ["cotrain-product", "cotrain-ranks"])
def test_co_training_waits_for_a_mark_of_each_kind(searcher, method):
    searcher.post(action="reorder", method=method)
    state = searcher.mark(1, "yes")
    assert (state["order"], state["status"].endswith("needs a mark of each kind.")) == (searcher.keys, True)
    for position, mark in [(3, "yes"), (0, "no"), (2, "no")]:
        searcher.mark(position, mark)
    assert searcher.kinds(searcher.post(action="reorder")) == "c" * 12 + "s" * 12


def test_without_javascript_a_mark_returns_to_its_place(searcher, console):
    reply = console.post(searcher.form, {"mark": f"yes {searcher.keys[3]}"})
    assert reply.url.endswith("#result-4")
    assert [hit.mark for hit in console.get(reply.url).context["hits"][:5]] == [None, None, None, True, None]


def test_marks_survive_a_change_in_the_results(searcher, console, study):
    searcher.mark(1, "yes")
    add_researcher(study, "Eva Dias", ["Python eggs"])
    hits = console.get(searcher.address).context["hits"]
    assert (len(hits), hits[0].entry["key"], hits[0].mark) == (25, searcher.keys[1], True)
    assert "Reload" in searcher.post(mark=f"no {searcher.keys[0]}", seen=searcher.keys)["error"]


@pytest.mark.parametrize("fields", [{"mark": "maybe p1"}, {"mark": "yes p0"}, {"action": "reorder", "method": "x"}])
def test_a_bad_request_changes_nothing(searcher, fields):
    before = searcher.mark(1, "yes")
    assert list(searcher.post(**fields)) == ["error"]
    assert searcher.post() == before


def test_a_list_belongs_to_one_admin(searcher, console, study, django_user_model):
    study.admins.add(other := django_user_model.objects.create_user("bia"))
    console.force_login(other, backend="django.contrib.auth.backends.ModelBackend")
    assert searcher.mark(1, "yes") == {"error": "This list is no longer kept. Search again."}


def test_a_withdrawal_takes_stored_lists_with_it(console, pythons):
    for source in ("researchers", "publications"):
        Searcher(console, source)
    delete_researcher(pythons[5])
    assert not Listing.objects.exists()


def test_old_lists_are_forgotten_and_marked_ones_later(searcher, console):
    searcher.mark(1, "yes")
    Searcher(console, "researchers")
    Listing.objects.update(updated_at=timezone.now() - timedelta(days=3))
    ticked.send(None)
    assert list(Listing.objects.all()) == [searcher.listing]
