import pytest

from expertise.errors import Refusal
from expertise.importing.review import settle_doubts

STAFF = """id,name,orcid,scopus id
a,Ana Beatriz Prado,0000-0002-1825-0097,
j1,João Lima,,57000000002
j2,Júlia Lima,,
"""


def entry(title, *authors):
    return f"@article{{k, title={{{title}}}, year=2020, author={{{' and '.join(authors)}}}}}\n"


def test_a_bibliography_can_be_given_to_one_researcher(load, samples, papers):
    load(samples / "papers.bib", staff=STAFF, owner="j2")
    assert {name: len(titles) for name, titles in papers().items() if titles} == {"Júlia Lima": 2}


def test_an_unknown_owner_is_refused_and_nothing_is_imported(study, load, samples):
    with pytest.raises(Refusal, match="Nobody in this study is “Bia”"):
        load(samples / "papers.bib", staff=STAFF, owner="Bia")
    assert not study.researchers.exists()


def test_a_bibliography_needs_somebody_to_be_given_to(load, samples):
    assert "the study has nobody to give it to" in load(samples / "papers.bib").skipped[0].text


def test_ids_find_authors_whatever_their_names(load, samples, papers):
    staff = "name,orcid,scopus id\nBeatriz Souza,0000-0002-1825-0097,\nJota,,57000000002\n"
    load(samples / "wos.txt", samples / "scopus.csv", staff=staff)
    assert papers("doi") == {"Beatriz Souza": ["10.5555/soil_1"], "Jota": ["10.5555/soil_1"]}


def test_a_paper_by_outsiders_is_reported(load):
    [skipped] = load(staff=STAFF, bib=entry("Rain in the south", "Costa, R.")).skipped
    assert (skipped.place, skipped.text) == ("line 1", "none of its authors is in the study")


def test_an_initial_that_fits_two_researchers_waits_for_review(study, load, papers):
    report = load(staff=STAFF, bib=entry("Rain in the south", "Prado, A.B.", "Lima, J."))
    assert report.publications["doubtful"] == 1
    assert papers() == {"Ana Beatriz Prado": ["Rain in the south"], "João Lima": [], "Júlia Lima": []}
    assert study.doubts.get().author == "Lima, J."


@pytest.mark.parametrize(("key", "expected"), [("j2", ["Rain in the south"]), (None, [])])
def test_a_settled_doubt_stays_settled(study, load, papers, key, expected):
    bib = entry("Rain in the south", "Lima, J.")
    load(staff=STAFF, bib=bib)
    chosen = key and study.researchers.get(key=key).id
    assert settle_doubts(study, {study.doubts.get().id: chosen}, "admin") == 1
    assert not load(bib=bib).changed
    assert papers()["Júlia Lima"] == expected and not study.doubts.filter(settled=False).exists()


def test_only_a_candidate_can_be_chosen(study, load):
    load(staff=STAFF, bib=entry("Rain in the south", "Lima, J."))
    assert settle_doubts(study, {study.doubts.get().id: study.researchers.get(key="a").id}, "admin") == 0


def test_a_paper_taken_from_the_wrong_person_does_not_come_back(study, load, papers, console):
    bib = entry("Rain in the south", "Prado, A.B.", "Lima, João")
    load(staff=STAFF, bib=bib)
    wrong = study.researchers.get(key="a").authorships.get()
    console.post(f"/studies/soil/publications/{wrong.publication_id}/", {f"disown-{wrong.id}": 1})
    load(bib=bib)
    assert papers() == {"Ana Beatriz Prado": [], "João Lima": ["Rain in the south"], "Júlia Lima": []}


@pytest.mark.parametrize(("name", "written"), [("Lei Li", "Li L."), ("Thu Do", "Do, T."), ("Rui A. Sá", "SA, RA")])
def test_short_surnames_and_capitals_are_matched(load, papers, name, written):
    load(staff=f"name\n{name}\n", bib=entry("Rain in the south", written))
    assert papers() == {name: ["Rain in the south"]}


def test_one_initial_with_a_common_surname_is_not_guessed(study, load, papers):
    load(staff="name\nYuefei Liu\n", bib=entry("Rain in the south", "Liu, F.", "Liu, Q.", "Liu, Y."))
    assert papers() == {"Yuefei Liu": []} and study.doubts.get().author == "Liu, Y."
