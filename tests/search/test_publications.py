from expertise.models.records import Publication
from search.index.sweeping import update_index
from search.publications import find_publications
from search.queries import Query
from tests.search.faculty import add_researcher


def find(study, typed, area=""):
    update_index(study)
    return find_publications(study, Query.parse(typed), area)


def titles(study, typed, area=""):
    return [hit.entry["title"] for hit in find(study, typed, area).hits]


def test_phrases_come_first_then_titles_then_abstracts_and_the_newer_among_equals(study):
    papers = [
        {"title": "Rivers", "abstract": "Soil is lost to erosion.", "year": 2024},
        {"title": "Erosion of red soil", "year": 2023},
        {"title": "Soil erosion then", "year": 1990},
        {"title": "Soil erosion now", "year": 2020},
        {"title": "Soil alone", "year": 2025},
    ]
    add_researcher(study, "Ana Reis", papers)
    assert titles(study, "soil erosion") == ["Soil erosion now", "Soil erosion then", "Erosion of red soil", "Rivers"]


def test_a_shared_publication_is_one_hit_found_by_either_author_s_keywords(study):
    shared = Publication.objects.create(study=study, title="Coffee", venue="Catena", year=2019)
    ana, bia = add_researcher(study, "Ana Reis", [shared]), add_researcher(study, "Bia Melo", [shared])
    bia.authorships.update(keywords=["shade trees"])
    assert find(study, "coffee").total == 1
    [hit] = find(study, "shade").hits
    assert hit.authors == [(ana.id, "Ana Reis"), (bia.id, "Bia Melo")]
    assert (hit.reason, hit.snippet, hit.line) == ("Matches in keywords.", "<mark>shade</mark> trees", "2019 · Catena")
    assert hit.entry["url"] == f"/studies/soil/publications/{shared.id}/"


def test_a_phrase_does_not_span_two_fields(study):
    add_researcher(study, "Ana Reis", [{"title": "On soil", "keywords": ["erosion", "red"], "abstract": "Clay."}])
    assert [titles(study, typed) for typed in ('"soil erosion"', '"erosion red"', '"red clay"')] == [[], [], []]


def test_with_no_whole_match_it_gives_partial_ones_and_says_so(study, faculty):
    found = find(study, "zebra orbit")
    assert (found.total, found.note) == (3, "No publication has all of these words. These have some of them.")


def test_an_excluded_word_rules_a_publication_out_from_any_field(study, faculty):
    assert titles(study, "soil -zebra -remote") == ["Soil erosion on steep slopes"]
    assert titles(study, "soil -zebra -remote -runoff") == []


def test_the_excerpt_goes_to_the_match(study):
    abstract = "Filler words here. " * 40 + "At last the mangrove appears. " + "More filler. " * 40
    add_researcher(study, "Ana Reis", [{"title": "Coasts", "abstract": abstract}])
    [hit] = find(study, "mangroves").hits
    assert "the <mark>mangrove</mark> appears" in hit.snippet
    assert hit.snippet[0] == hit.snippet[-1] == "…"


def test_a_word_that_very_many_abstracts_have_is_still_found_and_not_miscounted(study, monkeypatch):
    monkeypatch.setattr("search.index.postings.MAX_ABSTRACTS", 2)
    add_researcher(study, "Ana Reis", [{"title": f"Paper {n}", "abstract": "Mangroves."} for n in range(6)])
    found = find(study, "mangrove")
    assert (len(found.hits), found.capped) == (3, True)
