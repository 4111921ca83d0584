"""The nine recommenders, on examples worked out by hand."""

from math import log

import pytest

from recommenders.profiling import Settings, build_profiles
from tests.bibliographies import bibliography, paper, profile_of, scores


def as_source(source, *words):
    return paper("", keywords=words) if source == "keywords" else paper(**{source: ", ".join(words)})


@pytest.fixture(params=["title", "abstract", "keywords"])
def example(request):
    """Ana has five of the six publications with this source. She shares one with Bo."""
    papers = [
        as_source(request.param, *words.split())
        for words in ("soil soil soil clay", "soil clay", "soil clay sand", "sand peat", "loam", "soil soil loam")
    ]
    other = paper("Soil") if request.param != "title" else paper("", abstract="Soil")
    people = {"ana": bibliography(*papers[:5]), "bo": bibliography(papers[0], papers[5], other)}
    return request.param, build_profiles(people, Settings(pipelines=()))["ana"]


def test_tf_counts_occurrences(example):
    source, profile = example
    # Loam and peat tie, and loam is the commoner in the study.
    assert scores(profile, f"tf-{source}") == [("soil", 5), ("clay", 3), ("sand", 2), ("loam", 1), ("peat", 1)]


def test_idf_is_over_distinct_publications_that_have_the_source(example):
    source, profile = example
    expected = {"sand": 2 * log(3), "clay": 3 * log(2), "soil": 5 * log(6 / 4), "peat": log(6), "loam": log(3)}
    assert scores(profile, f"tfidf-{source}") == [(tag, pytest.approx(score)) for tag, score in expected.items()]


def test_cov_scores_newly_covered_publications_and_breaks_ties_by_tf(example):
    source, profile = example
    assert scores(profile, f"cov-{source}") == [("soil", 3), ("sand", 1), ("loam", 1), ("clay", 0), ("peat", 0)]


def test_a_missing_source_gives_no_tags():
    profile = profile_of("Soil erosion")
    assert [name for name, tags in profile.rankings.items() if tags] == [
        "tf-title",
        "tfidf-title",
        "cov-title",
        "perito",
    ]


def test_a_tie_goes_to_the_phrase_and_then_to_the_whole():
    assert profile_of("Soil erosion rates").texts("tf-title")[0] == "Soil erosion rates"
    assert set(profile_of("Soil erosion rates").texts("tf-title")[1:3]) == {"Soil erosion", "erosion rates"}


def test_co_authors_keep_their_own_keywords_and_the_publication_counts_once():
    shared, other = paper("Soil", keywords=["clay", "peat"]), paper("Rock", keywords=["basalt"])
    people = {"ana": bibliography(shared), "bo": bibliography(shared._replace(keywords=["clay", "sand"]), other)}
    profiles = build_profiles(people, Settings(pipelines=()))
    assert dict(scores(profiles["ana"], "tfidf-keywords")) == pytest.approx({"clay": log(2), "peat": log(2)})
    assert set(profiles["bo"].texts("tf-keywords")) == {"clay", "sand", "basalt"}
