import pytest
from django.urls import reverse

from expertise.errors import Refusal
from expertise.jobs.planning import end_job
from expertise.jobs.running import run_next_step
from expertise.models.jobs import Job
from judging.generating import reading, stages
from judging.generating.shown import own_grades, shown_tags
from judging.generating.starting import is_outdated, start_generation
from judging.models.analyses import Counts
from judging.models.generations import Ranking
from judging.models.pools import Judgment, Pool
from recommenders.names import BUILT_IN, THESIS
from recommenders.normal_form import tag_id
from tests.bibliographies import career
from tests.judged_studies import erase, judge


def rankings(generation, key=None):
    rows = Ranking.objects.filter(profile__generation=generation)
    rows = rows.filter(profile__researcher__key=key) if key else rows
    fields = ("profile__researcher__key", "recommender", "tags", "scores")
    return {(person, name): (tags, scores) for person, name, tags, scores in rows.values_list(*fields)}


def pool_of(key, number=1):
    return Pool.objects.get(researcher__key=key, round=number)


def texts(pool):
    return list(pool.tags.order_by("position").values_list("text", flat=True))


def reasons(generation):
    return dict(generation.profiles.values_list("researcher__key", "reason"))


def test_everyone_gets_ten_rankings_and_a_pool_with_evidence(add_people, generate):
    add_people(*range(4))
    generation = generate(pool_size=20)
    assert set(rankings(generation)) == {(f"r{n}", name) for n in range(4) for name in BUILT_IN}
    pool = pool_of("r0")
    assert len(set(texts(pool))) == 20
    assert "soil science" in texts(pool)
    assert [year for _, year in pool.profile.papers_behind(tag_id("cover crops"))] == list(range(2012, 2006, -1))
    assert generation.settings["seed"] == 0
    assert {"perito", "normal_form", "language_models"} <= set(generation.versions)
    assert not Counts.objects.exists()


def test_whoever_has_no_full_pool_has_a_reason(add_people, generate, capsys):
    old, vague, brief = {"title": "Peat", "year": 1980}, {"title": "On this and that"}, {"title": "Soil erosion"}
    papers = {"none": [], "old": [old], "vague": [vague], "brief": [brief]}
    add_people(*({"id": key, "publications": own} for key, own in papers.items()))
    assert reasons(generate(first_year=2000)) == {
        "none": "No publications.",
        "old": "No publication is of the study's types and years.",
        "vague": "The publications give the study's recommenders no well-formed tag.",
        "brief": "Too little text for a full pool: 3 of 60 tags.",
    }
    assert list(Pool.objects.values_list("researcher__key", flat=True)) == ["brief"]
    assert "  none: No publications." in capsys.readouterr().err


def test_filters_keep_papers_whose_type_or_year_is_unknown(add_people, generate):
    papers = [
        {"title": "Clay", "year": 2010, "type": "article"},
        {"title": "Sand"},
        {"title": "Peat", "year": 2011, "type": "article"},
        {"title": "Loam", "year": 2010, "type": "conference"},
    ]
    add_people({"id": "ana", "publications": papers})
    generate(publication_types=["article"], first_year=2010, last_year=2010)
    assert sorted(texts(pool_of("ana"))) == ["Clay", "Sand"]


def test_the_thesis_recommenders_alone_still_give_the_profile_page_its_topics(add_people, generate):
    add_people(0)
    generation = generate(recommenders=list(THESIS), depth=5)
    assert {name: len(tags) for (_, name), (tags, _) in rankings(generation).items() if name[-1] == "e"} == {
        f"{method}-title": 5 for method in ("tf", "tfidf", "cov")
    }
    assert {name for _, name in rankings(generation)} == set(THESIS)
    assert "soil science" in [tag.text for tag in shown_tags(generation.profiles.get(), {})[:3]]


def test_chunks_shards_and_stored_analyses_change_no_result(add_people, generate, monkeypatch):
    shared = {"title": "Soil erosion under kelp forests", "abstract": "Sand dunes move.", "keywords": ["dunes"]}
    add_people(*({"id": f"r{n}", "publications": [*career(n), shared]} for n in range(6)))
    first, pools = generate(), [texts(pool_of(f"r{n}")) for n in range(6)]
    monkeypatch.setattr(stages, "SMALLEST_CHUNK", 1)
    monkeypatch.setattr(stages, "SHARD", 40)
    second = generate()
    assert (rankings(second), second.statistics) == (rankings(first), first.statistics)
    assert [texts(pool_of(f"r{n}")) for n in range(6)] == pools


def test_only_new_and_changed_researchers_are_read(add_people, generate, monkeypatch):
    add_people(*range(5))
    generate()
    analysed, analyse = [], reading.analyse
    monkeypatch.setattr(reading, "analyse", lambda papers: analysed.append(len(papers.publications)) or analyse(papers))
    add_people({"id": "r1", "publications": [*career(1), {"title": "Sea urchins"}]}, 5)
    generation = generate(pool_size=500)
    assert sorted(analysed) == [12, 13]
    assert tag_id("sea urchins") in generation.profiles.get(researcher__key="r1").tags


def test_a_handed_out_pool_stays_and_the_others_are_replaced(add_people, generate):
    add_people(0, 1)
    first, shown = generate(pool_size=10), texts(pool_of("r0"))
    judge(pool_of("r0"), {shown[0]: 4}, finished=False)
    second = generate(pool_size=12)
    assert (texts(pool_of("r0")), pool_of("r0").profile.generation) == (shown, first)
    assert (len(texts(pool_of("r1"))), pool_of("r1").profile.generation) == (12, second)
    assert Judgment.objects.get().grade == 4


def test_a_follow_up_gives_respondents_tags_that_they_have_not_judged(add_people, generate):
    add_people(0, 1)
    generate(pool_size=10)
    with pytest.raises(Refusal, match="Nobody has finished"):
        generate("--follow-up")
    judged = texts(pool_of("r0"))
    judge(pool_of("r0"), dict.fromkeys(judged, 3))
    generate("--follow-up")
    assert len(set(texts(pool_of("r0", 2))) - set(judged)) == 10
    assert not Pool.objects.filter(researcher__key="r1", round=2).exists()


def test_grades_reach_others_rankings_and_only_the_owners_shown_profile(add_people, generate):
    add_people(0, 3, 6)
    generate(pool_size=200)
    judge(pool_of("r3"), {"cover crops": 1, "soil erosion": 4})
    without_own = generate()
    judge(pool_of("r0"), {"cover crops": 1, "soil science": 2, "water retention": 3, "dry regions": 4})
    with_own = generate()
    assert rankings(with_own, "r0") == rankings(without_own, "r0")
    assert tag_id("cover crops") in rankings(without_own)["r6", "perito"][0]
    assert tag_id("cover crops") not in rankings(with_own)["r6", "perito"][0]
    profile = with_own.profiles.get(researcher__key="r0")
    shown = [tag.text for tag in shown_tags(profile, own_grades([profile.researcher_id])[profile.researcher_id])]
    assert shown[:3] == ["dry regions", "water retention", "soil erosion"]
    assert not {"cover crops", "soil science"} & set(shown)


def test_flagged_responses_teach_nothing(add_people, generate):
    add_people(0, 3, 6)
    before = rankings(generate(pool_size=200))
    for key in ("r0", "r3"):
        judge(pool_of(key), dict.fromkeys(texts(pool_of(key)), 1), one_grade=True)
    assert rankings(generate()) == before


def test_an_interrupted_generation_is_resumed_and_not_repeated(study, add_people, generate):
    add_people(0, 1)
    job = start_generation(study)
    run_next_step(), run_next_step()
    assert generate().id == job.params["generation"]
    assert Pool.objects.count() == 2


def test_a_resumed_generation_that_is_outdated_is_followed_by_a_new_one(study, add_people, generate):
    add_people(0)
    start_generation(study)
    run_next_step()
    add_people(1)
    generation = generate()
    assert (study.generations.count(), generation.profiles.count(), is_outdated(generation)) == (2, 2, False)
    generation.study.depth = 10
    assert is_outdated(generation)


@pytest.mark.parametrize("steps", [1, 2, 3])
@pytest.mark.parametrize("erased", [["r0"], ["r0", "r1"]])
def test_researchers_may_withdraw_in_the_middle(study, add_people, run_jobs, steps, erased):
    add_people(0, 1)
    job = start_generation(study)
    for _ in range(steps):
        run_next_step()
    for key in erased:
        erase(study, key)
    run_jobs()
    assert (Job.objects.get(id=job.id).state, Pool.objects.count()) == ("done", 2 - len(erased))


def test_what_a_cancelled_generation_left_is_cleared(study, add_people, generate):
    add_people(0)
    job = start_generation(study)
    run_next_step(), run_next_step()
    end_job(job, Job.State.CANCELLED)
    assert [generate()] == list(study.generations.all())
    assert not Counts.objects.exists()


def test_the_button_starts_one_generation_and_get_starts_none(study, add_people, console):
    url = reverse("generate", args=[study.slug])
    assert "has no researchers yet" in console.post(url, follow=True).text
    add_people(0)
    assert console.get(url).status_code == 405
    assert console.post(url).url == study.get_absolute_url()
    assert "already running" in console.post(url, follow=True).text
    assert study.generations.count() == 1
