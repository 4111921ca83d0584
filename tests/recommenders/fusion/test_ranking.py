import pytest

from recommenders.fusion.features import shortlist
from recommenders.fusion.network import shipped_network
from recommenders.fusion.usage import Usage, merge_usage
from recommenders.normal_form import tag_id
from recommenders.profiling import Settings, build_profiles
from recommenders.text.analysis import analyse
from recommenders.text.candidates import Candidates
from tests.bibliographies import FIELDS, bibliography, department, paper, profile_of

PEOPLE = department(18)


def rank(grades=None):
    return build_profiles(PEOPLE, Settings(pipelines=()), grades)


def test_the_weights_are_for_the_features_that_are_computed():
    usage = Usage(Candidates(analyse(PEOPLE["r0"])))
    assert shortlist(usage, merge_usage([usage.rows()], 1), 10).names == shipped_network().features


@pytest.mark.parametrize("alone", [True, False])
def test_the_field_and_its_topics_come_before_common_words(alone):
    profile = profile_of(*PEOPLE["r0"].publications) if alone else rank()["r0"]
    top = [tag.lower() for tag in profile.texts("perito")]
    assert set(top[:3]) == {"soil science", *FIELDS["soil science"][:2]}
    assert not {"survey", "role", "soil"} & set(top[:6])


def test_every_tag_is_backed_by_publications_that_hold_it():
    for name, profile in rank().items():
        texts = {p.id: f"{p.title} {p.abstract} {p.keywords} {p.venue}".lower() for p in PEOPLE[name].publications}
        for tag in (profile.tags[tag] for tag, _ in profile.topics):
            assert tag.publications and all(tag.text.lower() in texts[number] for number in tag.publications)


def test_a_venue_gives_its_subject_and_nothing_else():
    venues = [
        "Proceedings of the 12th IEEE International Conference on Fluid Mechanics, 1-8, 2019",
        "Journal of Fluid Mechanics (Cambridge)",
        "Annual Symposium on Fluid Mechanics and Turbulent …, 2020",
        "XII Congresso Norte Nordeste",
    ]
    profile = profile_of(*(paper("The mechanics of vortices", venue=venue) for venue in venues * 3))
    from_venues = {tag.lower() for tag in profile.texts("perito")} - {"mechanics", "vortices", "mechanics of vortices"}
    assert from_venues == {"fluid mechanics"}


def test_a_long_keyword_stays_whole():
    profile = profile_of(*(paper(f"Caso {n}", keywords=["educação de jovens e adultos"]) for n in range(3)))
    assert profile.texts("perito")[0] == "educação de jovens e adultos"


def test_what_others_call_malformed_is_dropped_and_the_nine_do_not_change():
    before, after = rank()["r0"], rank({judge: {tag_id("cover crops"): 1} for judge in ("r3", "r6")})["r0"]
    assert "cover crops" in before.texts("perito")
    assert "cover crops" not in after.texts("perito")
    assert {**after.rankings, "perito": []} == {**before.rankings, "perito": []}


def test_one_dissenter_does_not_drop_a_tag():
    grades = {f"r{n}": {tag_id("cover crops"): 1 if n == 3 else 4} for n in (3, 6, 9, 12)}
    assert "cover crops" in rank(grades)["r0"].texts("perito")[:3]


def test_what_others_find_relevant_rises():
    before = [tag for tag, _ in rank()["r0"].rankings["perito"]]
    grades = {f"r{n}": dict.fromkeys(before[:10], 2) | {before[4]: 4} for n in range(3, 18, 3)}
    assert [tag for tag, _ in rank(grades)["r0"].rankings["perito"]].index(before[4]) < 4


def test_own_grades_change_nothing_in_own_rankings():
    tags = [tag for tag, _ in rank()["r0"].rankings["perito"]]
    others = {"r3": {tags[0]: 1, tags[1]: 4, tags[2]: 2, tags[5]: 3}}
    own = {"r0": {tag: 1 + at % 4 for at, tag in enumerate(tags)}}
    assert rank(others | own)["r0"] == rank(others)["r0"]
    assert rank(others | own)["r6"] != rank(others)["r6"]


def test_topics_include_the_best_of_each_year():
    early = paper("Glacier retreat", year=1990)
    people = {"me": bibliography(early, *PEOPLE["r0"].publications)}
    profile = build_profiles(people, Settings(pipelines=(), depth=3, pool_size=3))["me"]
    assert tag_id("glacier retreat") in dict(profile.topics).keys() - dict(profile.rankings["perito"]).keys()
