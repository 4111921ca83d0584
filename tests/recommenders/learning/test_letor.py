import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommenders.learning.letor import read_letor, write_letor

CLEAN = "2 qid:7 1:0.5 2:0 # deep learning\n0 qid:7 1:0 2:-1.25 # of the\n1 qid:r2 1:1 2:0.001 # DNA\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("\n", "\r").replace(" ", "\t"),
        "# a heading\n2.0 QID:7 1: .5\n0 qid:7 2:-1.25#x:y\n+1 qid:r2 2:1e-3 1:1",
    ],
)
def test_ordinary_spellings_read_alike_and_are_written_in_full(text):
    assert "".join(write_letor(read_letor(text).lists, ["deep\nlearning", "of the", "DNA"])) == CLEAN


def test_a_querys_scattered_rows_are_one_list_and_remember_their_lines():
    lists, lines = read_letor("0 qid:a 1:0\n1 qid:b 1:1\n2 qid:b 1:2\n3 qid:a 1:3\n")
    assert (lists.queries, lists.sizes.tolist(), lists.labels.tolist()) == (["a", "b"], [2, 2], [0, 3, 1, 2])
    assert lists.features[lines, 0].tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1 1:0.5", "must look like"),
        ("1 qid:1 0.5", "must look like"),
        ("-1 qid:1 1:1", "label “-1”"),
        ("0.5 qid:1 1:1", "label “0.5”"),
        ("1 qid:1 1:0,5", "decimal point"),
        ("1 qid:1 0:1", "numbered from 1"),
        ("1 qid:1 99999999999:1", "at most 2,000"),
        ("1 qid:1 1:1 1:2", "given twice"),
        ("1 qid:1 1:nan", "not a number"),
    ],
)
def test_a_bad_row_is_refused_with_its_line_and_cause(row, cause):
    with pytest.raises(ValueError, match=f"line 4: .*{cause}"):
        read_letor(CLEAN + row)


@pytest.mark.parametrize(("text", "cause"), [("\n", "no rows"), ("0 qid:1 1:1\n" * 5001, "the limit is 5,000")])
def test_empty_and_endless_lists_are_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_letor(text)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["1 qid:1 ", "qid", ":", " ", "\n", "#", "1", "2:", "-", ".", "e99", "²"])).map("".join)
)
def test_any_text_is_read_or_refused_clearly(text):
    try:
        lists, lines = read_letor(text)
    except ValueError as error:
        assert str(error).startswith(("line ", "it has no rows"))
    else:
        assert lists.sizes.sum() == len(lines) == len(lists.features)
