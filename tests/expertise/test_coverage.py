from expertise.coverage import recount_changed, summarise
from expertise.withdrawing import delete_researcher

SHARED = {"title": "Mapping soil carbon from orbit", "doi": "10.5555/a", "publisher": "Example Press"}
PEOPLE = [
    {"name": "Ana", "area": "Soil", "publications": [SHARED, {"title": "Rain", "abstract": "It rains. " * 120}]},
    {"name": "Bia", "area": "Soil", "publications": [{**SHARED, "keywords": ["soil"]}]},
    {"name": "Caio", "publications": [SHARED]},
    {"name": "Davi"},
]


def counts(name, *figures):
    return {"name": name, **dict(zip(("publications", "abstract", "keywords", "doi"), figures, strict=True))}


def test_a_shared_paper_counts_once_in_each_area(study, load):
    load(file=PEOPLE)
    coverage = summarise(study)
    assert coverage["total"] == {"publications": 2, "abstract": 1, "keywords": 1, "doi": 1}
    assert coverage["areas"] == [counts("Soil", 2, 1, 1, 1), counts("", 1, 0, 0, 1)]
    assert coverage["publishers"] == [counts("", 1, 1, 0, 0), counts("Example Press", 1, 0, 1, 1)]
    assert {row["researcher"].name: row["publications"] for row in coverage["thin"]} == {"Bia": 1, "Caio": 1, "Davi": 0}


def test_the_counts_are_kept_until_something_changes(study, load, django_assert_num_queries):
    assert summarise(study)["total"]["publications"] == 0
    load(file=PEOPLE)
    assert summarise(study)["total"]["publications"] == 2
    with django_assert_num_queries(2):
        summarise(study)
    delete_researcher(study.researchers.get(name="Ana"))
    assert summarise(study)["total"]["publications"] == 1


def test_no_page_of_a_large_study_waits_for_the_counts(study, load, console, large, monkeypatch):
    monkeypatch.setattr("expertise.coverage.worker_running", lambda: True)
    load(file=PEOPLE)
    study.coverages.all().delete()  # As after a restore.
    pages = [f"/studies/soil/{page}" for page in ("", "enrich/", "enrich/little-text/")]
    assert all("are being counted" in console.get(page).text for page in pages)
    assert "Enrich the publications" in console.get(pages[1]).text
    recount_changed()
    assert all("Davi" in console.get(page).text for page in pages)


def test_with_no_worker_a_large_studys_page_does_the_counting(study, load, large):
    load(file=PEOPLE)
    assert summarise(study)["total"]["publications"] == 2
