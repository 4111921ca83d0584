import json

import pytest

from expertise.enriching.validating import describes, judge_hits
from expertise.models.records import Publication
from expertise.readers.csl import crossref_works
from expertise.records import Work

TITLE = "Mapping the behaviour of soil carbon in male rats"


def ours(title=TITLE, year=2020, **more):
    return Publication(**{"title": title, "year": year, "title_en": "", "type": "article", "language": "", **more})


def hit(title=TITLE, year=2020, doi="10.5555/a", authors=("Prado, Ana",), type="article", **more):
    return Work(title=title, year=year, doi=doi, authors=list(authors), type=type, **more)


def verdict(publication, *hits):
    sure, doubtful = judge_hits(publication, ["Ana Beatriz Prado"], list(hits))
    return "sure" if sure else "ask" if doubtful else "rejected"


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (hit(TITLE.upper() + "."), "sure"),
        (hit(TITLE + ": evidence from orbit"), "sure"),
        (hit(TITLE.replace("behaviour", "behavior"), year=2021), "sure"),
        (hit(year=2022), "rejected"),
        (hit(authors=["Costa, Rui"]), "rejected"),
        (hit("Rain in the south"), "rejected"),
        (hit(authors=[]), "ask"),
        (hit(TITLE.replace("male", "female")), "ask"),
        (hit(f"Correction to: {TITLE}"), "ask"),
        (hit(f"{TITLE}: part 2"), "ask"),
        (hit(f"{TITLE}: Reply"), "ask"),
        (hit(type="preprint"), "ask"),
    ],
)
def test_a_hit_needs_the_title_the_year_and_a_surname(found, expected):
    assert verdict(ours(), found) == expected


def test_ties_and_short_titles_go_to_a_person():
    assert verdict(ours(), hit(), hit(doi="10.5555/b")) == verdict(ours("Soil maps"), hit("Soil maps")) == "ask"


def test_the_article_wins_over_its_preprint():
    assert judge_hits(ours(), ["Ana Prado"], [hit(type="preprint"), hit(doi="10.5555/b")])[0].doi == "10.5555/b"


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("a", "Attention is All you Need"),
        ("b", "PaperQA: Retrieval-Augmented Generative Agent for Scientific Research"),
    ],
)
def test_both_recorded_wrong_hits_are_rejected_even_with_their_own_year_and_authors(shared_data, name, title):
    [wrong] = crossref_works(
        json.loads((shared_data / f"formats/crossref/title_search_wrong_hit_{name}.json").read_text())
    )
    assert judge_hits(ours(title, wrong.year), wrong.authors, [wrong]) == (None, [])


def test_a_doi_must_name_this_work_or_its_translation():
    other = hit("Rain over the southern plains", language="en")
    assert not describes(ours(), ["Ana Prado"], other)
    assert describes(ours("Chuva nos pampas", language="pt"), ["Ana Prado"], other)
    assert not describes(ours("Chuva nos pampas", language="pt"), ["Rui Costa"], other)
