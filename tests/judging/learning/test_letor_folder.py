import json

import pytest

from expertise.errors import Refusal
from recommenders.learners import LEARNERS
from tests.judged_studies import printed

ROWS = "".join(f"{label} qid:{query} 1:{label / 2} 2:{query / 10}\n" for query in range(10) for label in (1, 0, 2))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "train.txt").write_text(ROWS)
    (tmp_path / "vali.txt").write_text(ROWS.replace("\n", "\r\n"), "utf-16")
    (tmp_path / "test.txt").write_text("0 qid:a\n2 qid:b 1:1\n1 qid:a 1:1\n0 qid:b 1:0\n0 qid:c 1:0\n")
    return tmp_path


def scores(folder):
    return {path.stem: list(map(float, path.read_text().split())) for path in (folder / "out").iterdir()}


def test_scores_follow_the_test_files_lines_and_owe_nothing_to_its_labels(folder):
    found = json.loads(printed("learn", "--letor", folder, "--scores", folder / "out", "--json"))
    assert {name: each["MAP"] for name, each in found["learners"].items()} == dict.fromkeys(LEARNERS, 2 / 3)
    before = scores(folder)
    assert before.keys() == LEARNERS.keys()
    for each in before.values():
        assert [score > sum(each) / 5 for score in each] == [False, True, True, False, False]
    (folder / "test.txt").write_text("2 qid:a\n0 qid:b 1:1\n0 qid:a 1:1\n1 qid:b 1:0\n1 qid:c 1:0\n")
    printed("learn", "--letor", folder, "--scores", folder / "out")
    assert scores(folder) == before


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("vali.txt", None, "lacks vali.txt"),
        ("test.txt", "", "test.txt: it has no rows"),
        ("test.txt", "1 qid:1 1:0.5\n1 qid:1 1:0,5", "test.txt: line 2: a feature must be"),
        ("train.txt", "1 qid:1 1:0.5", "train.txt: There is nothing to learn from"),
    ],
)
def test_a_bad_file_is_named(folder, name, text, cause):
    (folder / name).unlink() if text is None else (folder / name).write_text(text)
    with pytest.raises(Refusal, match=cause):
        printed("learn", "--letor", folder)


def test_on_mq2008_each_learner_reaches_the_published_range(shared_data):
    found = json.loads(printed("learn", "--letor", shared_data / "letor", "--json"))
    maps = [each["MAP"] for each in found["learners"].values()]
    assert (found["queries"], len(maps)) == (156, 9)
    assert min(maps) >= 0.44 and max(maps) >= 0.465
