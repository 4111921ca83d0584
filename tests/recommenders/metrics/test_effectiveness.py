import ir_measures
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommenders.metrics.effectiveness import leave_out, score_depths, score_run


def test_figures_worked_out_by_hand():
    values = score_run({"r": {"a": 1, "b": 2, "c": 0}}, {"r": ["a", "unjudged", "b", "c"]})
    ideal = 2 + 1 / np.log2(3)
    assert {name: each[0] for name, each in values.items()} == pytest.approx(
        {
            "nDCG@10": (1 + 2 / 2) / ideal,
            "P@10": 0.2,
            "MAP": (1 + 2 / 3) / 2,
            "condensed nDCG@10": (1 + 2 / np.log2(3)) / ideal,
        }
    )


def test_the_gain_is_the_label_as_in_trec_eval_and_not_ranklib():
    assert score_run({"r": {"a": 1, "b": 2, "c": 0}}, {"r": "abc"})["nDCG@10"].round(4) == [0.8597]


def test_nothing_relevant_and_nothing_ranked_score_0_and_the_unjudged_are_left_out():
    qrels = {"nothing relevant": {"a": 0}, "perfect": {"a": 2}, "empty": {"a": 2}, "missing": {"a": 2}}
    run = {"perfect": ["a"], "nothing relevant": ["a"], "empty": [], "never answered": ["a"]}
    assert score_run(qrels, run)["nDCG@10"].tolist() == [0, 1, 0, 0]


def test_leaving_out_a_tag_removes_it_from_the_ideal_too():
    qrels = leave_out({"r": {"a": 2, "b": 1}, "s": {"a": 2}}, {"r": {"a"}, "s": {"a"}})
    assert qrels == {"r": {"b": 1}, "s": {}}
    assert score_run(qrels, {"r": "ab", "s": "a"})["nDCG@10"] == pytest.approx([1 / np.log2(3), 0])


tags = st.sampled_from("abcdefghijklmn")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.dictionaries(tags, st.integers(0, 2), min_size=1), st.lists(tags, unique=True, min_size=1))
def test_curves_equal_ir_measures_at_every_depth(judged, ranked):
    ndcg, seen = score_depths({"r": judged}, {"r": ranked}, 12)
    run = {"r": {tag: -float(place) for place, tag in enumerate(ranked)}}
    for curve, measure in ((ndcg, ir_measures.nDCG), (seen, ir_measures.Judged)):
        wanted = ir_measures.calc_aggregate([measure @ k for k in range(1, 13)], {"r": judged}, run)
        assert curve[0] == pytest.approx([wanted[measure @ k] for k in range(1, 13)])


def test_figures_equal_those_that_nist_ships_with_trec_eval(shared_data):
    folder = shared_data / "trec_eval"
    qrels, scored = {}, {}
    for query, _, document, gain in map(str.split, (folder / "qrels.test").read_text().splitlines()):
        qrels.setdefault(query, {})[document] = int(gain)
    for query, _, document, _, score, *_ in map(str.split, (folder / "results.test").read_text().splitlines()):
        scored.setdefault(query, []).append((float(score), document))
    run = {query: [document for _, document in sorted(each, reverse=True)] for query, each in scored.items()}
    values, (curve, _) = score_run(qrels, run), score_depths(qrels, run, 30)
    ours = {"ndcg_cut_10": values["nDCG@10"], "P_10": values["P@10"], "map": values["MAP"]}
    ours |= {f"ndcg_cut_{k}": curve[:, k - 1] for k in (5, 15, 20, 30)}
    nist = {(m, query): value for m, query, value in map(str.split, (folder / "out.test.aq").read_text().splitlines())}
    for measure, each in ours.items():
        assert [f"{value:.4f}" for value in [*each, each.mean()]] == [nist[measure, q] for q in [*qrels, "all"]]
