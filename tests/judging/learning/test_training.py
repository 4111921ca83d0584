import json
import sys

import numpy as np
import pytest

from expertise.errors import Refusal
from expertise.jobs.running import JobEnded, run_next_step
from expertise.models.jobs import Step
from judging.learning.stages import fit
from judging.learning.training import start_training
from judging.models.findings import Experiment, TrainedModel
from recommenders.learners import LEARNERS
from tests.judged_studies import NAMES, add_crowd, add_respondent, erase, printed


@pytest.fixture
def only(monkeypatch):
    def choose(*learners):
        monkeypatch.setattr("judging.learning.stages.LEARNERS", {name: LEARNERS[name] for name in learners})

    return choose


def learn():
    return json.loads(printed("learn", "soil", "--json"))


def test_learners_gain_where_the_recommenders_complement_each_other(study):
    add_crowd(study, 60, noises=(1.3, 1.3, 1.2))
    found = learn()
    assert found["respondents"] == 60
    assert (
        sorted(found["learners"]) == sorted(LEARNERS) == sorted(TrainedModel.objects.values_list("learner", flat=True))
    )
    assert [name for name, each in found["learners"].items() if not each["gains"]] == []
    least = sorted(NAMES, key=lambda name: found["recommenders"][name]["information gain"])
    removal = found["tables"]["removal"]["rows"]
    assert [row[0] for row in removal] == ["all features", f"− {least[0]}", f"− {least[1]}"]
    assert found["learners"]["mart"]["nDCG@10"] == removal[0][2] > removal[1][2] > removal[2][2]


def test_no_learner_gains_on_shuffled_grades(study):
    add_crowd(study, 50, shuffled=True)
    found = learn()
    assert [name for name, each in found["learners"].items() if each["gains"]] == []
    chance = np.mean([each["nDCG@10"] for each in found["recommenders"].values()])
    assert max(each["nDCG@10"] for each in found["learners"].values()) < chance + 0.06


def test_a_single_recommender_ranks_the_learners_candidates_so_unjudged_tags_cost_it_nothing(study, only):
    only("mart", "adarank")
    for number in range(5):
        add_respondent(study, f"r{number}", {"tf-title": ["unjudged", "soil", "clay"]}, {"soil": 4, "clay": 3, "a": 1})
    found = learn()
    assert found["recommenders"]["tf-title"]["nDCG@10"] == found["learners"]["adarank"]["nDCG@10"] == 1
    assert "too few respondents to name a winner: 5," in printed("learn", "soil")


def test_too_few_respondents_and_grades_that_teach_nothing_are_refused(study):
    for number in range(5):
        with pytest.raises(Refusal, match=f"need at least 5 respondents, and this study has {number}"):
            learn()
        add_respondent(study, f"r{number}", {"tf-title": ["soil", "clay"]}, {"soil": 4, "clay": 4})
    with pytest.raises(Refusal, match="There is nothing to learn from"):
        learn()


def test_without_lightgbm_the_others_still_train(study, only, monkeypatch):
    only("mart", "lambdamart")
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    monkeypatch.delitem(sys.modules, "recommenders.learners.lambdamart", raising=False)
    add_crowd(study, 5)
    found = learn()
    assert list(found["learners"]) == ["mart"]
    assert "OpenMP" in found["warnings"][0]


def test_a_respondent_who_withdraws_takes_the_results_and_models_along(study, console, only):
    only("mart")
    add_crowd(study, 6)
    add_crowd(study, 1, first=6, graded=False)
    learn()
    erase(study, "r006")
    assert Experiment.objects.count() == 1
    erase(study, "r000")
    assert not Experiment.objects.exists() and not TrainedModel.objects.exists()
    assert "The last results were discarded" in console.get("/studies/soil/learning/").text


def test_a_step_that_was_claimed_just_before_they_withdrew_does_not_fail_the_training(study):
    add_crowd(study, 6)
    start_training(study)
    assert run_next_step()
    claimed = Step.objects.select_related("job").filter(stage=2).first()
    erase(study, "r000")
    with pytest.raises(JobEnded):
        fit(claimed)


def test_a_training_under_way_starts_again_without_them(study, run_jobs, only):
    only("mart")
    add_crowd(study, 6)
    start_training(study)
    assert run_next_step() and run_next_step()
    erase(study, "r000")
    run_jobs()
    assert Experiment.objects.get().content["figures"]["respondents"] == 5


def test_from_training_to_a_new_recommender_in_a_browser(
    study, console_page, live_server, run_jobs, assert_accessible, only
):
    only("mart", "adarank")
    add_crowd(study, 6)
    page = console_page
    page.goto(f"{live_server.url}/studies/soil/learning/")
    page.get_by_role("button", name="Train the learners").click()
    page.get_by_text("The training is running.").wait_for()
    run_jobs()
    page.get_by_role("rowheader", name="AdaRank").wait_for()
    assert_accessible(page)
    page.get_by_role("link", name="Use a model as a recommender").click()
    page.get_by_label("Trained model").select_option(label="AdaRank, trained on soil")
    page.get_by_role("button", name="Add the model").click()
    page.get_by_text("is running.").first.wait_for()
    run_jobs()
    page.get_by_role("rowheader", name="learned-adarank").wait_for()
    assert_accessible(page)
    page.get_by_role("link", name="Follow-up round").click()
    assert_accessible(page)
    page.get_by_role("button", name="Draw the follow-up pools").click()
    page.wait_for_url(f"{live_server.url}/studies/soil/")
    assert study.generations.order_by("id").last().follow_up
