import pytest

from expertise.errors import Refusal
from expertise.models.records import Authorship
from expertise.models.studies import Study
from judging.models.pools import Pool, PooledTag
from tests.judged_studies import add_respondent, evaluate, judge, printed

PAGE = "/studies/soil/learning/patterns/"


@pytest.fixture
def mined(study):
    patterns = {"use of mining": "NN-IN-VBG", "soil": "NN"}
    for number in range(15):
        grades = {"use of mining": 1, "soil": 1 + number % 2}
        add_respondent(study, f"r{number}", {"tf-title": list(grades)}, grades, patterns=patterns)


def test_the_page_shows_examples_and_applies_patterns_to_another_study(
    mined, admin, console_page, live_server, assert_accessible
):
    admin.studies.create(slug="next", malformed_patterns=["JJ"])
    console_page.goto(live_server.url + PAGE)
    assert console_page.locator("#patterns tbody tr").all_inner_texts() == ["NN-IN-VBG\t15\t100.0%\tuse of mining\t"]
    assert_accessible(console_page)
    console_page.get_by_label("Drop them from the later generations of").select_option("next")
    console_page.get_by_role("button", name="Apply the patterns").click()
    console_page.get_by_text("tags with these patterns are dropped").wait_for()
    assert dict(Study.objects.values_list("slug", "malformed_patterns")) == {"soil": [], "next": ["JJ", "NN-IN-VBG"]}


def test_only_mined_patterns_go_only_to_ones_own_studies(mined, console):
    Study.objects.create(slug="other")
    console.post(PAGE, {"patterns": "NN-IN-VBG", "study": "other"})
    console.post(PAGE, {"patterns": "NN", "study": "soil"})
    assert list(Study.objects.values_list("malformed_patterns", flat=True)) == [[], []]


def test_patterns_from_simulated_grades_stay_in_their_study(mined):
    Pool.objects.update(simulated=True)
    Study.objects.create(slug="real")
    with pytest.raises(Refusal, match="come from simulated grades"):
        printed("recommenders", "real", "--apply-patterns", "--from", "soil")


def test_a_later_generation_drops_what_a_pilot_called_malformed(study):
    later = Study.objects.create(slug="later")
    for each, count in ((study, 15), (later, 1)):
        paper = each.publications.create(title="The erosion of the soil in a dry climate")
        for number in range(count):
            Authorship.objects.create(researcher=each.researchers.create(key=f"r{number}", name="R"), publication=paper)
        printed("generate", each.slug)
    tags = PooledTag.objects.filter(pool__researcher__study=later).values_list("text", flat=True)
    before = set(tags.all())
    for pool in Pool.objects.of(study):
        judge(pool, dict.fromkeys(before, 4) | {"dry climate": 1})
    assert len(evaluate(study)["patterns"]) == 1
    printed("recommenders", "later", "--apply-patterns", "--from", "soil")
    printed("generate", "later")
    assert before - set(tags.all()) == {"dry climate"}
    printed("recommenders", "later", "--clear-patterns")
    printed("generate", "later")
    assert set(tags.all()) == before


def test_the_page_clears_applied_patterns(study, console):
    Study.objects.update(malformed_patterns=["JJ"])
    assert "Stop dropping these" in console.get(PAGE).text
    console.post(PAGE, {"clear": ""})
    assert Study.objects.get().malformed_patterns == []
