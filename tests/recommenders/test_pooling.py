from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from recommenders.pooling import pool, shuffle

RANKINGS = st.dictionaries(st.sampled_from("abcdefghij"), st.lists(st.integers(0, 90), unique=True, max_size=50))
SIZES, TURNS = st.integers(1, 80), st.integers(0, 1000)
seeded = settings(max_examples=150, derandomize=True, deadline=None)


def test_each_recommender_gives_its_best_tag_not_yet_taken():
    rankings = {"a": "xyzw", "b": "xzq", "c": "y"}
    assert list(pool(rankings, 4).items()) == [("x", "a"), ("z", "b"), ("y", "c"), ("w", "a")]
    assert list(pool(rankings, 4, turn=1).items()) == [("x", "b"), ("y", "c"), ("z", "a"), ("q", "b")]


def test_tags_below_the_depth_only_fill_a_pool_that_would_be_short():
    rankings = {"a": "xyuv", "b": "xzw"}
    assert list(pool(rankings, 3, depth=2)) == ["x", "z", "y"]
    assert list(pool(rankings, 5, depth=2)) == ["x", "z", "y", "u", "w"]


@seeded
@given(RANKINGS, SIZES, TURNS, st.sets(st.integers(0, 90)))
def test_a_pool_is_as_full_as_the_rankings_allow_with_no_repeat(rankings, size, turn, skip):
    offered = {tag for tags in rankings.values() for tag in tags} - skip
    pooled = list(pool(rankings, size, turn, skip=skip))
    assert len(set(pooled)) == len(pooled) == min(size, len(offered))
    assert set(pooled) <= offered


@seeded
@given(RANKINGS, SIZES, TURNS)
def test_turns_are_fair_and_nobody_passes_over_a_free_tag(rankings, size, turn):
    pooled = pool(rankings, size, turn)
    given_by = Counter(pooled.values())
    for name, tags in rankings.items():
        if set(tags) - set(pooled):
            assert given_by[name] >= max(given_by.values()) - 1
        deepest = max((rank for rank, tag in enumerate(tags) if pooled.get(tag) == name), default=0)
        assert set(tags[:deepest]) <= set(pooled)


@seeded
@given(st.integers(1, 10), st.integers(0, 6), SIZES, TURNS)
def test_over_a_rotation_no_recommender_is_judged_deeper(full, empty, size, first):
    rankings = {f"e{n}": [] for n in range(empty)} | {f"f{n}": [(n, rank) for rank in range(80)] for n in range(full)}
    given_by = Counter(name for turn in range(full) for name in pool(rankings, size, first + turn).values())
    assert given_by == {f"f{n}": size for n in range(full)}


@seeded
@given(RANKINGS, SIZES, TURNS)
def test_the_page_is_the_same_every_time_and_owes_nothing_to_rank(rankings, size, turn):
    tags = list(map(str, pool(rankings, size, turn)))
    assert tags == list(map(str, pool(rankings, size, turn)))
    assert shuffle(tags, "7 r1") == shuffle(reversed(tags), "7 r1")
    assert sorted(shuffle(tags, "7 r1")) == sorted(tags)


def test_researchers_get_different_orders():
    tags = list("abcdefghijkl")
    assert len({tuple(tags), tuple(shuffle(tags, "0 r1")), tuple(shuffle(tags, "0 r2"))}) == 3
