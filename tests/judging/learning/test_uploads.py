import gzip
import io
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from expertise.errors import Refusal
from judging.learning.uploads import read_upload

LINES = [
    {"researcher": "r1", "recommender": "mine", "tags": ["erosão", "clay loam"]},
    {"researcher": "2", "recommender": "mine", "tags": []},
]
TEXT = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in LINES)


def read(data, name=""):
    data = data.encode() if isinstance(data, str) else data
    return read_upload("runs.jsonl", io.BytesIO(data), len(data), name).rankings


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.replace("\n", "\r\n\r\n").encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        gzip.compress(TEXT.encode()),
        json.dumps(LINES, indent=2),
        TEXT.replace('"2"', "2")
        .replace("clay loam", " clay\u00a0 loam")
        .replace("ã", "a\u0303")
        .replace("tags", "Tags"),
        TEXT + TEXT,
    ],
)
def test_ordinary_ways_of_saving_read_alike(data):
    assert read(data) == {"mine": {"r1": ["erosão", "clay loam"], "2": []}}


def test_a_given_name_replaces_the_files_or_stands_in_for_it():
    assert list(read(TEXT, "other")) == list(read('{"researcher": "r1", "tags": []}', "other")) == ["other"]
    with pytest.raises(Refusal, match="holds 2 recommenders, which cannot share one name"):
        read(TEXT.replace("mine", "yours", 1), "other")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("r1 Q0 soil 1 9 mine", "line 3 is not valid JSON"),
        ("7", "line 3: it is not a JSON object"),
        ('{"recommender": "mine", "tags": []}', "line 3: “researcher” must be"),
        ('{"researcher": "r3", "tags": []}', "line 3: “recommender” must"),
        ('{"researcher": "r3", "recommender": "mine", "tags": "soil; clay"}', "line 3: “tags” must be a list"),
        ('{"researcher": "r3", "recommender": "mine", "tags": [["soil", 0.9]]}', "line 3: “tags” must be a list"),
        ('{"researcher": "r3", "recommender": "mine", "tags": ["' + "x" * 201 + '"]}', "longer than 200"),
        ('{"researcher": "r1", "recommender": "mine", "tags": []}', "line 3: “r1” already has another ranking"),
    ],
)
def test_a_bad_line_refuses_the_file_with_its_place(line, cause):
    with pytest.raises(Refusal, match=cause):
        read(TEXT + line)


values = st.recursive(st.none() | st.booleans() | st.integers() | st.text(), st.lists, max_leaves=4)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.binary() | st.fixed_dictionaries(dict.fromkeys(LINES[0], values)).map(json.dumps))
def test_any_file_is_read_or_refused(data):
    with suppress(Refusal):
        tags = [tag for rankings in read(data).values() for ranked in rankings.values() for tag in ranked]
        assert all(tag and "\0" not in tag and "\n" not in tag for tag in tags)
