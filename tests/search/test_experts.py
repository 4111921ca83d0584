import pytest

from expertise.models.studies import Study
from judging.models.invitations import Invitation
from search.experts import find_experts
from search.index.sweeping import update_index
from search.queries import Query
from tests.search.faculty import add_researcher, give_tags, grade


def find(study, typed, area=""):
    update_index(study)
    return find_experts(study, Query.parse(typed), area).hits


def names(study, typed, area=""):
    return [hit.entry["title"].split()[0] for hit in find(study, typed, area)]


@pytest.mark.parametrize(
    "typed", ["erosão", "EROSAO", "erosões", "Erosa\u0303o", "irrigacao", "conceicao", "CONCEIÇÃO"]
)
def test_case_accents_and_plurals_make_no_difference(study, faculty, typed):
    assert names(study, typed) == ["Ana"]


def test_symbols_tell_languages_apart(study, faculty):
    add_researcher(study, "Eva Dias", ["Vitamin C in oranges"])
    assert [names(study, typed) for typed in ("c++", "C#", "c")] == [["Davi"], ["Davi"], ["Eva"]]


def test_own_grades_outrank_generated_tags_which_outrank_papers(study):
    papers = ["Bees and pollination"]
    add_researcher(study, "Papers Only", papers)
    add_researcher(study, "Generated Tag", papers, tags=["pollination"])
    add_researcher(study, "Partly Relevant", papers, grades={"pollination": 3})
    add_researcher(study, "Highly Relevant", papers, grades={"pollination": 4})
    assert names(study, "pollination") == ["Highly", "Partly", "Generated", "Papers"]


def test_more_papers_and_titles_count_for_more(study):
    add_researcher(study, "Abstract Once", [{"title": "Bees", "abstract": "On pollination."}, "Ants"])
    add_researcher(study, "Title Once", ["Pollination", "Ants"])
    add_researcher(study, "Title Twice", ["Pollination", "More pollination"])
    assert [hit.entry["title"] for hit in find(study, "pollination")] == ["Title Twice", "Title Once", "Abstract Once"]


@pytest.mark.parametrize("given", [1, 2])
@pytest.mark.parametrize("typed", ["tropical storms", "Tropical Storm", '"tropical storms"', "storms tropical"])
def test_a_rejected_tag_never_counts_whatever_the_papers_say(study, given, typed):
    papers = ["Tropical storms", "More tropical storms"]
    add_researcher(study, "Ana Reis", papers, tags=["severe tropical storms"], grades={"tropical storms": given})
    add_researcher(study, "Bia Melo", papers[:1])
    assert names(study, typed) == ["Bia"]


def test_a_rejected_tag_adds_nothing_to_a_search_for_part_of_it(study):
    add_researcher(study, "Ana Reis", ["Rain"], grades={"tropical storms": 2})
    assert names(study, "storms") == []


def test_a_rejection_outlives_a_new_generation(study):
    ana = add_researcher(study, "Ana Reis", ["Tropical storms"], grades={"tropical storms": 2})
    give_tags(ana, ["tropical storms"])
    assert names(study, "tropical storms") == []


def test_a_change_of_grade_counts_at_once(study, faculty):
    assert "Bruno" in names(study, "remote sensing")
    grade(faculty["Bruno"], "remote sensing", 2)
    assert [hit.entry["title"] for hit in find_experts(study, Query.parse("remote sensing")).hits] == ["Clara Quiet"]


def test_a_tag_that_someone_added_finds_them(study, faculty):
    Invitation.objects.filter(researcher=faculty["Bruno"]).update(missing_tags=["Radar Imagery"])
    [hit] = find(study, "radar")
    assert [(claim.text, claim.standing) for claim in hit.tags] == [("Radar Imagery", "added by them")]


def test_a_hit_says_why_it_matched(study, faculty):
    hit = find(study, "soil erosion", "Geography")[0]
    assert hit.reason == "Found in 1 of their 2 publications."
    assert [(claim.text, claim.standing) for claim in hit.tags] == [("soil erosion", "partly relevant")]
    assert [(paper.marked_title, paper.details) for paper in hit.papers] == [
        ("Remote sensing of <mark>soil</mark> <mark>erosion</mark>", "2022")
    ]
    assert find(study, "runoff")[0].papers[0].details == "2020 · in its abstract"


def test_a_whole_name_comes_first(study, faculty):
    add_researcher(study, "Eva Dias", ["Bruno Lima, a life"], grades={"Bruno Lima": 4})
    first = find(study, "lima bruno")[0]
    assert (first.entry["title"], first.reason.strip()) == ("Bruno Lima", "The name matches.")


def test_areas_phrases_and_exclusions_narrow_a_search(study, faculty):
    assert names(study, "soil erosion", "Zoology") == ["Clara"]
    assert names(study, "soil erosion", "No such area") == []
    assert names(study, '"herds zebra"') == []
    assert names(study, '"zebra herds"') == ["Clara"]
    assert names(study, "compiler -c++") == []


def test_other_studies_are_not_searched(study, faculty):
    other = Study.objects.create(slug="other")
    add_researcher(other, "Zeca Outro", ["Zebra stripes"], grades={"zebra": 4})
    assert (names(other, "zebra"), names(study, "zebra")) == (["Zeca"], ["Clara"])
