import gzip
import io
import json
from contextlib import suppress

import pytest
from django.core.management import call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from expertise.errors import Refusal
from recommenders.feedback import METHODS, WITHOUT_MODEL
from search.reranking import read_cases, rerank_cases

RESULTS = [
    {"id": "a", "title": "Jaguar cars", "snippet": "Luxury saloon dealer"},
    {"id": "b", "title": "Jaguar, a onça", "snippet": "Wild cat of the forest"},
    {"id": "c", "title": "Used Jaguar cars", "snippet": "A saloon from your dealer"},
    {"id": 4, "title": "Onça", "snippet": "The forest's wild cat"},
]
CASE = {"query": "jaguar", "results": RESULTS, "relevant": ["b"], "irrelevant": ["a"]}
LINE = json.dumps(CASE, ensure_ascii=False)
RANKING = '{"ranking": ["b", 4, "c", "a"]}\n'


@pytest.fixture
def rerank(tmp_path):
    def run(content, *options):
        (file := tmp_path / "cases.jsonl").write_bytes(content if isinstance(content, bytes) else content.encode())
        call_command("rerank", *options, str(file), stdout=(output := io.StringIO()))
        return output.getvalue()

    return run


@pytest.mark.parametrize("method", METHODS)
def test_each_line_gives_a_ranking_with_no_database(rerank, method):
    unmarked = json.dumps(CASE | {"relevant": [], "irrelevant": []})
    assert rerank(f"{LINE}\n{unmarked}\n", "--method", method) == RANKING + '{"ranking": ["a", "b", "c", 4]}\n'


def test_without_the_model_it_says_so_once(rerank, capsys):
    rerank(f"{LINE}\n{LINE}")
    assert capsys.readouterr().err == WITHOUT_MODEL + "\n"


def test_the_model_finds_kin_that_share_no_word(rerank, embedding_model, capsys):
    titles = ["Leopard hunting at night", "Engine oil change", "Cheap tyres for sedans", "Tigers stalk their prey"]
    case = {"results": [{"id": n, "title": title} for n, title in enumerate(titles)], "relevant": [0]}
    assert json.loads(rerank(json.dumps(case)))["ranking"][:2] == [0, 3]
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    "content",
    [
        f"\n{LINE}\r\n\r\n".encode("utf-8-sig"),
        LINE.encode("utf-16"),
        LINE.encode("cp1252"),
        gzip.compress(LINE.encode()),
        json.dumps([CASE], indent=2),
        json.dumps(CASE, indent=2),
        LINE.replace("snippet", "Description").replace("ç", "&ccedil;"),
        json.dumps(CASE | {"relevant": "b", "irrelevant": ["a", "a"]}),
    ],
    ids=["bom", "utf-16", "cp1252", "gzip", "list", "indented", "other-keys", "loose-marks"],
)
def test_a_file_as_people_save_it_gives_the_same_ranking(rerank, content):
    assert rerank(content) == RANKING


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"results": None}, "line 2: “results” must be a list"),
        ({"results": [*RESULTS, {"title": "x"}]}, "line 2, result 5: an id is needed"),
        ({"results": [*RESULTS, {"id": "4", "title": "x"}]}, "result 5: its id is also that of result 4"),
        ({"results": [*RESULTS, {"id": "e", "name": "x"}]}, "result 5: it has neither “title” nor “snippet”"),
        ({"results": [{"id": n, "title": "x"} for n in range(1001)]}, "1,001 results, and the limit is 1,000"),
        ({"relevant": ["z"]}, "line 2, “relevant”: no result has the id “z”"),
        ({"irrelevant": ["b"]}, "line 2: “b” is marked both relevant and irrelevant"),
    ],
)
def test_a_bad_line_is_refused_with_its_place(rerank, change, message):
    with pytest.raises(Refusal, match=message):
        rerank(f"{LINE}\n{json.dumps(CASE | change)}\n")


@pytest.mark.parametrize(
    ("content", "message"), [("", "holds no lists"), (f"{LINE}\n{LINE[:40]}", "line 2: not valid")]
)
def test_an_empty_or_cut_file_is_refused(rerank, content, message):
    with pytest.raises(Refusal, match=message):
        rerank(content)


ATOMS = st.none() | st.booleans() | st.integers(0, 3) | st.sampled_from(["a", "", "wild cat", "&amp;", "1"])
LOOSE = ATOMS | st.lists(ATOMS, max_size=3)
RESULT = st.fixed_dictionaries({"id": st.integers(0, 5) | LOOSE}, optional={"title": ATOMS, "snippet": LOOSE})


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(RESULT, max_size=4), LOOSE, LOOSE, st.sampled_from(list(METHODS)[1:]))
def test_any_line_gives_all_of_its_ids_or_a_refusal(results, relevant, irrelevant, method):
    line = json.dumps({"results": results, "relevant": relevant, "irrelevant": irrelevant})
    with suppress(Refusal):
        [ranking] = rerank_cases(read_cases("cases", io.BytesIO(line.encode())), method, print)
        assert sorted(map(str, ranking)) == sorted(str(result["id"]) for result in results)
