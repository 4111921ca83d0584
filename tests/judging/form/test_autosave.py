import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test import Client
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from judging.form.rating import now_ms
from judging.models.pools import Judgment, Pool
from tests.invitees import TAGS, Tab, add_invitee, stored_grades

seeded = settings(derandomize=True, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck))


@pytest.fixture
def tab(study):
    return Tab(Client(enforce_csrf_checks=True), add_invitee(study))


def test_a_late_request_never_overwrites_a_newer_rating(study, tab):
    assert tab.autosave({"erosion": 4}, seq=200).json()["applied"] == 1
    assert tab.autosave({"erosion": 1}, seq=100).json()["applied"] == 0
    assert stored_grades(study) == {"erosion": 4}
    tab.autosave({"erosion": None}, seq=300)
    tab.autosave({"erosion": 4}, seq=200)
    assert stored_grades(study) == {}
    assert tab.client.get(f"{tab.path}ratings").json()["ratings"] == [
        {"tag": tab.names["erosion"], "grade": None, "seq": 300}
    ]


def test_a_clock_in_the_future_locks_nothing(study, tab):
    tab.autosave({"erosion": 4}, seq=2**63 + 5)
    assert Judgment.objects.get().seq <= now_ms()
    tab.autosave({"erosion": 1})
    assert stored_grades(study) == {"erosion": 1}


def test_nothing_is_saved_before_consent(client, study):
    invitation = add_invitee(study)
    rating = {"tag": f"t{Pool.objects.get().tags.first().id}", "grade": 4, "seq": 1}
    assert client.post(f"{invitation.path}ratings", {"ratings": [rating]}, "application/json").status_code == 403
    assert not Judgment.objects.exists()


def test_a_link_cannot_rate_someone_elses_tag(client, study, tab):
    theirs = Tab(client, add_invitee(study, "bo")).names["erosion"]
    reply = tab.post({"ratings": [{"tag": name, "grade": 4, "seq": 1} for name in (tab.names["erosion"], theirs)]})
    assert (reply.status_code, reply.json()["strange"], Judgment.objects.count()) == (400, [theirs], 0)


@pytest.mark.parametrize(
    "change",
    [
        {"grade": 0},
        {"grade": 5},
        {"grade": "3"},
        {"grade": True},
        {"grade": 2.5},
        {"seq": -1},
        {"seq": None},
        {"tag": 1},
    ],
)
def test_a_bad_rating_is_refused_with_its_cause(tab, change):
    reply = tab.post({"ratings": [{"tag": tab.names["erosion"], "grade": 3, "seq": 1} | change]})
    assert (reply.status_code, Judgment.objects.count()) == (400, 0)
    assert reply.json()["error"].startswith(f"A {next(iter(change))} is")


def test_a_body_past_the_limit_is_refused(tab):
    assert "at most 250,000 bytes" in tab.post(b" " * 5_000_000).json()["error"]
    assert tab.post(b"[" * 200_000).status_code == 400


@seeded
@given(st.data())
def test_any_order_and_any_repeats_end_the_same(study, tab, data):
    Judgment.objects.all().delete()
    click = st.tuples(st.integers(0, 5), st.sampled_from([0, 1, 2, 3, 4]), st.sampled_from(TAGS))
    clicks = data.draw(st.lists(click, min_size=1, max_size=8))
    sent = data.draw(st.permutations(clicks + clicks[::2]))
    size = data.draw(st.integers(1, 4))
    for start in range(0, len(sent), size):
        batch = [
            {"tag": tab.names[tag], "grade": grade or None, "seq": seq}
            for seq, grade, tag in sent[start : start + size]
        ]
        assert tab.post({"ratings": batch}).status_code == 200
    last = {tag: grade for _, grade, tag in sorted(clicks)}
    assert stored_grades(study) == {tag: grade for tag, grade in last.items() if grade}


@seeded
@given(st.data())
def test_any_body_gives_a_save_or_a_clear_refusal(tab, data):
    leaf = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.from_regex(r"t\d+", fullmatch=True)
    anything = st.recursive(
        leaf, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3)
    )
    rating = st.fixed_dictionaries(
        {"tag": st.just(tab.names["erosion"]) | leaf, "grade": st.integers(0, 5) | leaf, "seq": st.integers() | leaf}
    )
    document = anything | st.fixed_dictionaries({"ratings": st.lists(rating | anything, max_size=3)})
    before = list(Judgment.objects.values())
    reply = tab.post(data.draw(st.binary() | document.map(lambda each: json.dumps(each).encode())))
    if reply.status_code != 200:
        assert (reply.status_code, list(Judgment.objects.values())) == (400, before)
        assert reply.json()["error"]


@pytest.mark.django_db(transaction=True)
def test_the_same_save_and_finish_in_parallel_all_succeed(study):
    invitation = add_invitee(study, tags=20)

    def work(number):
        try:
            tab = Tab(Client(), invitation)
            grades = dict.fromkeys(sorted(tab.names, reverse=number % 2), 3)
            return tab.autosave(grades, seq=5).status_code, tab.submit("finish").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(work, range(16))) == {(200, 200)}
    assert (Judgment.objects.filter(grade=3).count(), Pool.objects.finished().count()) == (20, 1)


def test_flags_follow_the_grades(client, study):
    tab = Tab(client, add_invitee(study, tags=12))
    tab.submit("finish", dict.fromkeys(tab.names, 4))
    assert Pool.objects.values_list("one_grade", "too_fast").get() == (True, True)
    Pool.objects.update(opened_at=F("opened_at") - timedelta(minutes=2))
    tab.autosave({"topic 3": 2})
    assert Pool.objects.values_list("one_grade", "too_fast").get() == (False, False)
