import subprocess
import sys
from importlib import import_module

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommenders import statistics
from recommenders.names import THESIS
from recommenders.pooling import pool
from recommenders.profiling import Settings, build_profiles, count_study
from recommenders.text.analysis import Analysis, analyse
from tests.bibliographies import bibliography, department, paper, profile_of
from tests.programs import CHECKOUT

TEXTS = st.text(max_size=30) | st.lists(st.sampled_from(["soil", "of", "DNA", "de", "(", "2", "…", "ação"])).map(
    " ".join
)


def test_it_works_in_a_notebook_without_django():
    code = """
import sys
from recommenders.profiling import build_profiles
from recommenders.records import Bibliography, Publication
print(build_profiles({"ana": Bibliography([Publication(1, "On soil erosion")])})["ana"].texts("perito")[0])
print([name for name in ("django", "lightgbm") if name in sys.modules])
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=CHECKOUT, capture_output=True, text=True)
    assert done.stdout == "soil erosion\n[]\n", done.stderr


def test_counting_in_chunks_and_shards_changes_nothing():
    analyses = [Analysis.from_bytes(analyse(papers).to_bytes()) for papers in department().values()]
    chunks = [statistics.count((each, ()) for each in analyses[start : start + 4]) for start in (8, 0, 4)]
    stored = [[statistics.to_bytes(piece) for piece in statistics.split(chunk, 3)] for chunk in chunks]
    shards = [statistics.merge(list(map(statistics.from_bytes, each)), 9)[0] for each in zip(*stored, strict=True)]
    pieced, whole = statistics.join_shards(shards), count_study(analyses)
    for name, table in whole.items():
        assert (pieced[name].keys.tolist(), pieced[name].counts.tolist()) == (
            table.keys.tolist(),
            table.counts.tolist(),
        )


def test_titles_alone_fill_a_pool_from_below_the_depth():
    titles = [f"Item{n}x and thing{n}y" for n in range(30)]
    profile = profile_of(*titles, recommenders=["tf-title"])
    assert len(profile.rankings["tf-title"]) == 50
    assert len(pool({"tf-title": profile.rankings["tf-title"] + profile.reserves["tf-title"]}, 60, depth=50)) == 60


@pytest.mark.parametrize("papers", [[], [""], ["the of and"], ["???"]])
def test_too_little_text_gives_no_tags(papers):
    profile = profile_of(*papers)
    assert (profile.tags, profile.topics, any(profile.rankings.values())) == ({}, [], False)


def test_a_mistaken_setting_is_named():
    with pytest.raises(ValueError, match="no recommender named 'tf'"):
        Settings(recommenders=["tf"])


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(TEXTS, TEXTS, st.lists(TEXTS, max_size=3), TEXTS, st.none() | st.integers(0, 9999)), max_size=4)
)
def test_any_text_gives_orderly_rankings(records):
    papers = [paper(title, abstract=a, keywords=k, venue=v, year=y) for title, a, k, v, y in records]
    people = {"ana": bibliography(*papers), "bo": bibliography(*papers[1:])}
    profile = build_profiles(people, Settings(pipelines=()))["ana"]
    for ranking in profile.rankings.values():
        assert len(dict(ranking)) == len(ranking)
        assert [score for _, score in ranking] == sorted((score for _, score in ranking), reverse=True)
        assert all(profile.tags[tag].text.strip() and profile.tags[tag].publications for tag, _ in ranking)


@pytest.mark.parametrize(("name", "reference"), [("apella", 0.084), ("ntu", 0.062), ("lattes", 0.2), ("vis", 0.246)])
def test_the_best_of_the_nine_is_within_a_tenth_of_the_reference(shared_data, name, reference):
    sets = import_module("benchmarks.profile_sets")
    people = sets.read_set(name)
    profiles = build_profiles(people.bibliographies, Settings(pipelines=()))
    totals = [sum(sets.ndcg(profiles[p].texts(r), wanted) for p, wanted in people.interests.items()) for r in THESIS]
    assert max(totals) / len(people.interests) >= 0.9 * reference
