"""Which records are one paper, and what a corrected file does to them."""

import pytest

from expertise.models.imports import Record

TITLE = "Mapping soil carbon from orbit"
OTHERS = [{"title": f"A study of {thing} in the south", "year": 2019} for thing in ("rain", "maize", "cattle")]


def ana(*papers):
    return {"id": "a", "name": "Ana", "publications": list(papers)}


def bia(*papers):
    return {"id": "b", "name": "Bia", "publications": list(papers)}


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        ({"doi": "10.5555/A"}, {"title": "Mapeamento do carbono", "doi": "https://doi.org/10.5555/a"}, 1),
        ({"year": 2020}, {"title": "MAPPING SOIL-CARBON FROM ORBIT.", "year": 2020}, 1),
        ({"year": 2020}, {}, 1),
        ({"year": 2020}, {"year": 2021}, 2),
        ({"year": 2020, "doi": "10.5555/a"}, {"year": 2020, "doi": "10.5555/b"}, 2),
        ({"title": "Editorial", "year": 2020}, {"title": "Editorial", "year": 2020}, 2),
        ({"title": "Editorial", "doi": "10.5555/a"}, {"title": "Editorial", "doi": "10.5555/a"}, 1),
        ({"title": "Apresentação do dossiê", "year": 2020}, {"title": "Apresentação do dossiê", "year": 2020}, 2),
        ({"type": "chapter", "doi": "10.5555/book"}, {"title": "Rain", "type": "chapter", "doi": "10.5555/book"}, 2),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_which_records_are_one_paper(study, load, one, other, count, together):
    people = [ana({"title": TITLE, **one}), bia({"title": TITLE, **other})]
    for number, batch in enumerate([people] if together else [people[:1], people[1:]]):
        load(**{f"file{number}": batch})
    assert study.publications.count() == count


def test_one_researchers_editorials_in_different_journals_stay_apart(study, load):
    load(file=[ana(*({"title": "Editorial", "year": 2020, "venue": venue} for venue in ("Soil", "Water")))])
    assert study.publications.count() == 2


def test_two_sources_give_the_fuller_fields_and_all_of_a_researchers_keywords(study, load, samples):
    load(samples / "lattes.xml", samples / "papers.ris")
    paper = study.publications.get(doi="10.5555/soil_1")
    assert (paper.abstract[:13], paper.language, study.publications.count()) == ("We map carbon", "en", 2)
    assert paper.authorships.get().keywords == ["carbono do solo", "Soil carbon", "remote sensing"]


@pytest.mark.parametrize(
    "correction",
    [{"title": "Maping soil carbon from orbit"}, {"year": 2021}, {"abstract": "Short."}, {"doi": "10.5555/a"}],
    ids=str,
)
@pytest.mark.parametrize("name", ["first", "renamed"])
def test_a_corrected_file_updates_in_place(study, load, correction, name):
    paper = {"title": TITLE, "year": 2020, "abstract": "A longer abstract."}
    load(first=[ana(paper, *OTHERS)])
    stored = study.publications.get(title=TITLE)
    report = load(**{name: [ana(paper | correction, *OTHERS)]})
    assert +report.publications == {"updated": 1, "unchanged": 3}
    assert study.publications.values(*correction).get(id=stored.id) == correction
    assert study.publications.count() == Record.objects.count() == 4


def test_corrected_keywords_replace_the_old_ones_of_that_researcher_alone(study, load):
    paper = {"title": TITLE, "year": 2020, "keywords": ["soli"]}
    load(file=[ana(paper), bia(paper)])
    load(file=[ana(paper | {"keywords": ["soil"]}), bia(paper)])
    assert dict(study.researchers.values_list("key", "authorships__keywords")) == {"a": ["soil"], "b": ["soli"]}


def test_a_correction_wins_over_a_co_authors_longer_mistake(study, load):
    paper = {"title": TITLE, "year": 2020, "abstract": "The wrong abstract, pasted by mistake."}
    load(file=[ana(paper), bia(paper)])
    load(file=[ana(paper | {"abstract": "Right."}), bia(paper)])
    assert study.publications.get().abstract == "Right."


def test_a_paper_that_the_corrected_file_drops_is_removed_from_that_researcher_only(load, papers):
    paper = {"title": TITLE, "year": 2020}
    load(file=[ana(paper, *OTHERS), bia(paper)])
    assert load(file=[ana(*OTHERS)]).publications["removed"] == 1
    assert TITLE not in papers()["Ana"] and papers()["Bia"] == [TITLE]


def test_only_adding_removes_nothing(load, papers):
    load(file=[ana(*OTHERS)])
    load(file=[ana(OTHERS[0])], only_add=True)
    assert len(papers()["Ana"]) == 3


def test_a_roster_removes_no_publications(load, papers):
    load(file=[ana(*OTHERS)])
    load(file=[{"id": "a", "name": "Ana"}])
    assert len(papers()["Ana"]) == 3


def test_another_export_with_the_same_name_adds_to_the_first(load, papers):
    for title in ("Rain in the south", "Maize in the north"):
        load(savedrecs=f"TY  - JOUR\nTI  - {title}\nPY  - 2020\nER  -\n", owner="Ana <a@example.org>")
    assert papers() == {"Ana": ["Maize in the north", "Rain in the south"]}


def test_a_file_that_breaks_off_removes_nothing(load, papers):
    rows = "".join(f"Ana,{paper['title']},2019\n" for paper in OTHERS)
    load(table=f"name,title,year\n{rows}")
    assert load(table="name,title,year\n" + rows.replace("Ana,A study of cattle", 'Ana,"A study of cattle')).skipped
    assert len(papers()["Ana"]) == 3


def test_a_record_that_can_no_longer_be_read_does_not_remove_its_paper(load, papers):
    load(file=[ana(*OTHERS)])
    assert "were kept" in load(file=[ana(*OTHERS[:2], {"title": None})]).notes[0].text
    assert len(papers()["Ana"]) == 3


def test_a_further_file_that_repeats_some_papers_removes_none(load, papers):
    load(first=[ana(*OTHERS)])
    load(extra=[ana(*OTHERS[:2], {"title": TITLE})])
    assert len(papers()["Ana"]) == 4


def test_a_renamed_file_that_keeps_nearly_everything_removes_the_rest(load):
    many = [{"title": f"Rain in the south, part {number}", "year": 2000 + number} for number in range(10)]
    load(first=[ana(*many)])
    assert load(renamed=[ana(*many[1:])]).publications["removed"] == 1


@pytest.mark.parametrize(("name", "expected"), [("first", ("", [])), ("other", ("Text.", ["soil"]))])
def test_only_the_same_file_empties_a_field(study, load, name, expected):
    load(first=[ana({"title": TITLE, "abstract": "Text.", "keywords": ["soil"]})])
    for _ in range(2):
        load(**{name: [ana({"title": TITLE, "venue": "Soil Letters"})]})
        assert study.publications.values_list("abstract", "authorships__keywords").get() == expected


def test_two_databases_in_one_format_do_not_correct_each_other(study, load):
    for name, text in [("scopus", "The whole abstract."), ("embase", "Cut.")]:
        load(**{name: f"TY  - JOUR\nTI  - {TITLE}\nAB  - {text}\nKW  - {name}\nER  -"}, owner="Ana <a@example.org>")
    assert study.publications.values_list("abstract", "authorships__keywords").get() == (
        "The whole abstract.",
        ["scopus", "embase"],
    )
