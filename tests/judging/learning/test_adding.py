import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from expertise.errors import Refusal
from expertise.models.records import Authorship
from expertise.models.studies import Study
from judging.generating.starting import start_generation
from judging.models.findings import Experiment, UploadedRanking
from judging.models.generations import Profile, Ranking
from judging.models.pools import Judgment, Pool, PooledTag
from recommenders.learning.models import Linear, dump_model
from recommenders.normal_form import tag_id
from tests.judged_studies import add_pool, add_respondent, erase, evaluate, judge, printed, trec_eval

PAGE = "/studies/soil/learning/recommenders/"
RANKINGS = {"tf-title": ["clay", "soil"], "cov-title": ["soil"]}
GRADES = {"soil": 4, "clay": 2}


def lines(name="mine", **rankings):
    return "".join(
        json.dumps({"researcher": key, "recommender": name, "tags": t}) + "\n" for key, t in rankings.items()
    )


@pytest.fixture
def upload(tmp_path):
    def send(*options, **rankings):
        (tmp_path / "mine.jsonl").write_text(lines(**rankings))
        return printed("recommenders", "soil", "--upload", tmp_path / "mine.jsonl", *options)

    return send


def train(study, simulated=0):
    """A model that follows cov-title, as if everyone who now has a pool had trained it."""
    pools = list(Pool.objects.of(study).values_list("id", flat=True))
    content = {"figures": {"simulated": simulated}}
    experiment = Experiment.objects.create(study=study, features=list(RANKINGS), pools=pools, content=content)
    experiment.models.create(learner="adarank", model=dump_model(Linear([0, 1])))


def add_author(study, key):
    researcher = study.researchers.create(key=key, name=key)
    for title in ("Soil erosion in vineyards", "Soil erosion and drainage"):
        Authorship.objects.create(researcher=researcher, publication=study.publications.create(title=title))


def pooled(**filters):
    return set(PooledTag.objects.filter(**filters).values_list("text", flat=True))


def test_an_upload_is_scored_on_existing_judgments_and_exported(study, upload, tmp_path, capsys):
    for key in "ab":
        add_respondent(study, key, RANKINGS, GRADES)
    assert upload(a=["Soils", "soil", "peat bogs"], stranger=["soil"]) == "mine\tonly scored\tUploaded\n"
    assert "Passed over as not in this study: 1, such as “stranger”" in capsys.readouterr().err
    found = evaluate(study)
    assert (found["recommenders"]["mine"]["nDCG@10"], found["recommenders"]["mine"]["Judged@10"]) == (0.5, 0.25)
    assert found["warnings"] == ["mine has no ranking for 1 of the respondents, and scores 0 on them."]
    for kind, *options in (
        ["qrels"],
        ["tags"],
        ["runs", "--recommender", "mine"],
        ["profiles", "--recommender", "mine"],
    ):
        printed("export", "soil", kind, "-o", tmp_path / kind, *options)
    assert trec_eval(tmp_path / "qrels", tmp_path / "runs")["nDCG@10"] == "0.5000"
    assert f"{tag_id('peat bogs')}\tpeat bogs\n" in (tmp_path / "tags").read_text()
    assert json.loads((tmp_path / "profiles").read_text())["tags"] == ["soil", "peat bogs"]


def test_removing_an_upload_leaves_the_study_as_it_was(study, upload):
    add_respondent(study, "a", RANKINGS, GRADES | {"reserve": 3})
    before = list(Profile.objects.values()), list(Ranking.objects.order_by("id").values()), evaluate(study)
    upload(a=["soil", "reserve", "peat"])
    assert printed("recommenders", "soil", "--remove", "mine") == ""
    assert (list(Profile.objects.values()), list(Ranking.objects.order_by("id").values()), evaluate(study)) == before


@pytest.mark.parametrize(
    ("name", "key", "cause"),
    [
        ("TF-title", "a", "already a recommender called “TF-title”"),
        ("my system", "a", "“my system” cannot name a run"),
        ("mine.", "a", "“mine.” cannot name a run"),
        ("mine", "Dr a", "None of the file's researchers is in this study"),
    ],
)
def test_a_refused_upload_says_why_beside_the_form(study, console, name, key, cause):
    add_respondent(study, "a", RANKINGS, GRADES)
    file = SimpleUploadedFile("mine.jsonl", lines(name, **{key: ["soil"]}).encode())
    assert cause in console.post(PAGE, {"add": "upload", "file": file}).text.replace("&#x27;", "'")
    assert not study.jobs.exists()


def test_the_console_uploads_pools_and_removes(study, console, run_jobs):
    add_respondent(study, "a", RANKINGS, GRADES)
    console.post(PAGE, {"add": "upload", "file": SimpleUploadedFile("mine.jsonl", lines(a=["soil"]).encode())})
    run_jobs()
    assert "Added mine. The file ranks tags for 1 of 1 researchers." in console.get(PAGE).text
    console.post(PAGE + "change/", {"name": "mine", "change": "pool"})
    assert study.added_recommenders.get().pooled
    console.post(PAGE + "change/", {"name": "mine", "change": "remove"})
    run_jobs()
    assert "only the built-in recommenders" in console.get(PAGE).text


def test_an_upload_that_saw_the_grades_is_scored_only_on_later_respondents(study, upload):
    add_respondent(study, "a", RANKINGS, GRADES)
    later = add_pool(study, "b", RANKINGS, GRADES)
    upload("--saw-grades", a=["soil"], b=["clay"])
    assert "mine" not in evaluate(study)["recommenders"]
    judge(later, GRADES)
    found = evaluate(study)["recommenders"]["mine"]
    assert (found["n"], found["nDCG@10"]) == (1, 0)


def test_a_withdrawal_takes_the_uploaded_ranking_along(study, upload):
    add_respondent(study, "a", RANKINGS, GRADES)
    upload(a=["soil"])
    erase(study, "a")
    assert not UploadedRanking.objects.exists() and not Ranking.objects.exists()


def test_a_model_is_never_scored_on_those_who_trained_it(study):
    add_respondent(study, "trainer", RANKINGS, {"soil": 1, "clay": 4})
    train(study)
    later = add_pool(study, "later", RANKINGS, GRADES)
    printed("recommenders", "soil", "--learned", "adarank")
    judge(later, GRADES)
    found = evaluate(study)
    assert (found["recommenders"]["learned-adarank"]["n"], found["recommenders"]["learned-adarank"]["nDCG@10"]) == (
        1,
        1,
    )
    assert "not scored on the respondents whose grades made it: 1." in found["warnings"][0]
    assert list(Ranking.objects.filter(recommender="learned-adarank").values_list("profile", "tags")) == [
        (later.profile_id, [tag_id("soil"), tag_id("clay")])
    ]


def test_a_trainer_is_recognised_in_another_study(study):
    pilot = Study.objects.create(slug="pilot")
    add_respondent(pilot, "r1", RANKINGS, GRADES, name="Ana Lima", email="ana@example.org")
    train(pilot, simulated=1)
    add_respondent(study, "r1", RANKINGS, GRADES, name="Somebody Else")
    add_respondent(study, "r2", RANKINGS, GRADES, name="A. Lima", email="Ana@example.org")
    add_respondent(study, "r3", RANKINGS, GRADES, name="Ana Lima")
    listed = printed("recommenders", "soil", "--learned", "adarank", "--from", "pilot")
    assert listed == "simulated-adarank\tonly scored\tAdaRank, from the simulated grades of 1 in the study “pilot”\n"
    ranked = Ranking.objects.filter(recommender="simulated-adarank")
    assert list(ranked.values_list("profile__researcher__key", flat=True)) == ["r1"]


def test_another_admins_model_is_out_of_reach(study, console):
    train(Study.objects.create(slug="private"))
    assert "private" not in console.get(PAGE).text
    console.post(PAGE, {"add": "model", "learned-model": "private adarank"})
    assert not study.jobs.exists()


def test_generations_rank_with_added_recommenders_and_pool_only_those_that_are_pooled(study, upload):
    add_author(study, "trainer")
    printed("generate", "soil")
    train(study)
    add_author(study, "a")
    printed("recommenders", "soil", "--learned", "adarank")
    upload("--name", "scored", a=["peat bogs"])
    upload("--pool", a=["terroir"])
    printed("generate", "soil")
    assert pooled() & {"peat bogs", "terroir"} == {"terroir"}
    added = Ranking.objects.filter(recommender__in=["learned-adarank", "scored", "mine"])
    assert list(added.values_list("profile__researcher__key", flat=True)) == ["a"] * 3
    with pytest.raises(Refusal, match="mine gave tags to pools"):
        printed("recommenders", "soil", "--remove", "mine")


def test_an_upload_waits_for_a_running_generation(study, upload):
    add_author(study, "a")
    start_generation(study)
    upload(a=["terroir"])
    assert Ranking.objects.get(recommender="mine").tags == [tag_id("terroir")]


def test_a_follow_up_round_judges_a_newcomer_and_leaves_the_first_round_alone(study, upload):
    add_author(study, "a")
    Study.objects.update(pool_size=2)
    printed("generate", "soil")
    first = pooled()
    judge(Pool.objects.get(), dict.fromkeys(first, 2))
    before = list(Judgment.objects.order_by("pk").values()), list(PooledTag.objects.order_by("pk").values())
    upload("--pool", a=[*first, "terroir"])
    Study.objects.update(pool_size=60)
    printed("generate", "soil", "--follow-up")
    second = pooled(pool__round=2)
    assert "terroir" in second and not first & second
    first_round = PooledTag.objects.filter(pool__round=1).order_by("pk")
    assert (list(Judgment.objects.order_by("pk").values()), list(first_round.values())) == before
    judge(Pool.objects.get(round=2), {"terroir": 4})
    found = evaluate(study)
    assert (found["respondents"], found["judgments"], found["recommenders"]["mine"]["nDCG@10"]) == (1, 3, 0.5)
    row = dict(zip(found["tables"]["pool-bias"]["columns"], found["tables"]["pool-bias"]["rows"][-1], strict=True))
    assert (row["Recommender"], row["Left out"], row["Unique tags"]) == ("mine", 0, 1)


def test_an_option_that_would_do_nothing_is_refused(study):
    with pytest.raises(Refusal, match="--saw-grades goes with --upload"):
        printed("recommenders", "soil", "--saw-grades")
