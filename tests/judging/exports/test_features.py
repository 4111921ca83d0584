from sklearn.datasets import load_svmlight_file

from recommenders.names import BUILT_IN
from recommenders.normal_form import tag_id
from tests.judged_studies import add_respondent, printed


def test_rows_hold_gains_and_scaled_scores_in_fixed_columns(study, tmp_path):
    add_respondent(study, "a", {"tf-title": ["soil", "clay"], "cov-title": ["clay"]}, {"clay": 4, "reserve": 1})
    add_respondent(study, "b", {"tf-title": ["soil"]}, {"soil": 3}, finished=False)
    path = tmp_path / "features.txt"
    printed("export", "soil", "features", "-o", path)
    features, gains, queries = load_svmlight_file(path, query_id=True)
    comments = [line.partition(" # ")[2] for line in path.read_text().splitlines()]
    rest = [0] * (len(BUILT_IN) - 3)
    assert dict(zip(comments, zip(queries, gains, features.toarray().tolist(), strict=True), strict=True)) == {
        f"a {tag_id('clay')}": (1, 2, [0.5, 0, 1, *rest]),
        f"a {tag_id('reserve')}": (1, 0, [0, 0, 0, *rest]),
        f"b {tag_id('soil')}": (2, 1, [1, 0, 0, *rest]),
    }


def test_with_no_judgments_the_file_is_empty(study, tmp_path):
    printed("export", "soil", "features", "-o", tmp_path / "features.txt")
    assert (tmp_path / "features.txt").read_text() == ""
