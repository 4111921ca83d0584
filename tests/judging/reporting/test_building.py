from math import log2
from xml.etree import ElementTree

import pytest

from expertise.models.records import Authorship
from judging.models.pools import Pool
from judging.reporting.building import build_report
from judging.reporting.charts import as_svg
from judging.simulating import simulate_judgments
from tests.judged_studies import (
    NAMES,
    add_crowd,
    add_generation,
    add_pool,
    add_respondent,
    evaluate,
    judge,
    printed,
    trec_eval,
)

RANKINGS = {"tf-title": ["soil", "clay loam", "of the"], "cov-title": ["drain", "soil", "unjudged"]}
GRADES = {"soil": 3, "clay loam": 4, "of the": 1, "drain": 2}
IDEAL = 2 + 1 / log2(3)


def table(study, slug):
    """Its rows by their first cell, with each estimate's mean in place of the estimate."""
    rows = build_report(study).exhibits[slug].rows
    return {row[0]: [cell[1] if isinstance(cell, tuple) else cell for cell in row[1:]] for row in rows}


def test_one_respondent_worked_out_by_hand(study):
    add_respondent(study, "a", RANKINGS, GRADES, papers={"soil": [0, 1], "clay loam": [1, 2], "of the": [0, 1]})
    tf, cov = (1 + 2 / log2(3)) / IDEAL, 1 / log2(3) / IDEAL
    assert table(study, "effectiveness") == {
        "tf-title": pytest.approx([1, tf, 0.2, 1]),
        "cov-title": pytest.approx([1, cov, 0.1, 0.25]),
    }
    assert table(study, "ndcg")[1] == [0.5, 0]
    assert table(study, "judged")[3] == pytest.approx([1, 2 / 3])
    assert [table(study, "coverage")[k][0] for k in (1, 2, 50)] == [0.5, 0.75, 0.75]
    assert table(study, "overlap")["tf-title"] == pytest.approx([0.75, (1 / 3 + 1 + 1 / 3) / 3, 1])
    assert table(study, "grades-by-length") == {"1 word": [2, 0, 0.5, 0.5, 0], "2 words": [2, 0.5, 0, 0, 0.5]}
    assert table(study, "grades-by-recommender")["cov-title"] == [2, 0, 0.5, 0.5, 0]
    # Without “clay loam” and “of the”, which it alone brought, tf-title is perfect on what is left.
    assert table(study, "pool-bias") == {
        "tf-title": pytest.approx([1, tf, 1, tf, 1, 2]),
        "cov-title": pytest.approx([1, cov, 2 / 3, cov, cov, 1]),
    }


def test_who_counts(study):
    add_respondent(study, "good", {"tf-title": ["soil"]}, {"soil": 4})
    add_respondent(study, "unranked", {"cov-title": ["soil"]}, {"soil": 4})
    judge(add_pool(study, "nothing-relevant", {"tf-title": ["soil"]}, ["soil"]), {"soil": 2}, one_grade=True)
    add_respondent(study, "unfinished", {"tf-title": ["soil"]}, {"soil": 4}, finished=False)
    judge(add_pool(study, "blank", {"tf-title": ["soil"]}, ["soil"]), {})
    add_pool(study, "silent", {"tf-title": ["soil"]}, ["soil"])
    assert table(study, "sensitivity")["tf-title"] == pytest.approx([1 / 3, 3, 1 / 2, 2, 2 / 4, 4])
    found = evaluate(study)
    assert (found["respondents"], found["winner"]) == (3, None)
    assert found["warnings"] == ["Left out, as trec_eval would leave them: 1 who pressed finish with nothing rated."]
    assert "too few respondents to name a winner: 3," in printed("evaluate", "soil")


def test_figures_equal_trec_eval_on_our_own_exports(study, tmp_path):
    add_crowd(study, 32)
    add_respondent(study, "unranked", {"tf-title": ["soil"]}, {"soil": 4, "clay": 3})
    add_respondent(study, "unfinished", {"tf-title": ["soil"]}, {"soil": 4}, finished=False)
    printed("export", "soil", "qrels", "--finished-only", "-o", tmp_path / "qrels")
    found = evaluate(study)
    assert (found["winner"], sorted(found["recommenders"])) == ("tf-keywords", sorted(NAMES))
    for name, ours in found["recommenders"].items():
        printed("export", "soil", "runs", "--recommender", name, "-o", tmp_path / "run")
        assert trec_eval(tmp_path / "qrels", tmp_path / "run") == {
            m: f"{ours[m]:.4f}" for m in ("nDCG@10", "P@10", "MAP")
        }


def test_the_tests_chart_marks_who_beats_whom(study):
    for number in range(30):
        rankings = {"tf-title": ["clay"], "cov-title": ["soil"], "tf-keywords": ["clay"]}
        add_respondent(study, f"r{number}", rankings, {"soil": 4, "clay": 2})
    tests = build_report(study).exhibits["tests"]
    assert tests.winners == ["cov-title", None, "cov-title"]
    squares = ElementTree.fromstring(as_svg(tests)).findall("{*}rect")[:6]
    assert [square.get("y") for square in squares if square.get("fill") != "none"] == ["51", "51"]


def test_equal_recommenders_have_no_winner_however_many_respond(study):
    for number in range(30):
        add_respondent(study, f"r{number}", {"tf-title": ["soil"], "cov-title": ["soil"]}, {"soil": 4})
    report = build_report(study)
    assert report.figures["winner"] is None
    assert report.sections[1].summary.startswith("There is no single winner: none differs")


def test_each_respondent_is_scored_on_the_rankings_that_their_pool_kept(study):
    add_respondent(study, "early", {"tf-title": ["soil"]}, {"soil": 4})
    add_generation(study, ["tf-title"], depth=20)
    add_respondent(study, "late", {"tf-title": ["soil"]}, {"soil": 4})
    profile = study.generations.newest().profiles.create(researcher=study.researchers.get(key="early"))
    profile.rankings.create(recommender="tf-title", tags=["other"], scores=[1])
    found = evaluate(study)
    assert found["recommenders"]["tf-title"]["nDCG@10"] == 1
    assert "2 generations, with 1 and 1 respondents, whose settings differ in: depth." in found["warnings"][0]


def test_the_collection_by_area(study):
    add_respondent(study, "a", RANKINGS, GRADES, area="Soil")
    pool = add_pool(study, "b", RANKINGS, GRADES, area="Soil")
    Pool.objects.filter(id=pool.id).update(frozen_at="2026-01-01T00:00Z", exported_at="2026-01-01T00:00Z")
    add_pool(study, "c", RANKINGS, GRADES)
    for authors, keys in [(["A", "B"], "ab"), (["B"], "b"), (["B", "X"], "b"), ([], "c")]:
        paper = study.publications.create(title="Clay", authors=authors)
        Authorship.objects.bulk_create(
            Authorship(publication=paper, researcher=study.researchers.get(key=k)) for k in keys
        )
    study.generations.update(statistics={"title": {"vocabulary": 10, "frequencies": {"1": 8, "3": 2}}})
    assert table(study, "researchers") == {
        "Soil": [2, 2, 1, 0.5, 2, 1, 1, 1],
        "No area given": [1, 0, 0, None, None, None, None, None],
        "All": [3, 2, 1, 0.5, 2, 1, 1, 1],
    }
    assert [table(study, "authors")[n] for n in "12"] == [[1 / 3, 0], [2 / 3, 1]]
    assert table(study, "vocabulary") == {"title": [10]}
    assert [table(study, "tag-frequency")[n] for n in (1, 2, 3)] == [[0.8], [0.8], [1]]


def test_an_empty_study_says_so(study):
    found = evaluate(study)
    assert (found["respondents"], found["recommenders"]) == (0, {})
    assert printed("evaluate", "soil").startswith("Nobody has finished with a grade yet")


def test_simulated_grades_are_labelled_in_every_format(study, console):
    add_crowd(study, 4, graded=False)
    simulate_judgments(study, 0.5)
    assert evaluate(study)["simulated"] == 2
    assert printed("evaluate", "soil").startswith("Simulated grades: a program made up the grades of 2 of 2")
    for file in ("", "whole.html", "ndcg.svg", "ndcg.csv", "ndcg.tex"):
        assert "simulated" in console.get(f"/studies/soil/report/{file}").text
