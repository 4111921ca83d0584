"""Any input gives records that the database takes, or a stated cause, within a cap on time and memory."""

import gzip
import io
import json
import time
import tracemalloc
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from expertise.importing.batch import import_sources
from expertise.readers.files import read_stream
from expertise.records import Skipped

SEEDED = settings(derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck))
SAMPLES = [path.read_bytes() for path in sorted((Path(__file__).parent.parent / "samples").iterdir())]
MARKS = [
    *(mark.encode() for mark in "{}[]<>\"'\\$&%@#,;:=\t\n\r\0"),
    b"\xff",
    b"\xed\xa0\x80",
    b"&#0;",
    b"\\u0000",
    b"9" * 30,
]
KEYS = """name id email orcid publications title abstract keywords year doi type authors author family issued date-parts
DOI message message-type items results meta authorships abstract_inverted_index resultList result hitCount group
work-summary put-code bulk work external-ids external-id value keyword ORCID db_response_time_ms"""
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.just("work-list"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=6),
    max_leaves=25,
)


def zipped(members):
    """With no time in it, so that the cases are the same on every run."""
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as opened:
        for name, content in members.items():
            opened.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def packed():
    book = openpyxl.Workbook()
    book.active.append(["Name", "Title"])
    book.active.append(["Ana", "Soil maps"])
    book.save(sheet := io.BytesIO())
    with zipfile.ZipFile(sheet) as saved:
        parts = {name: saved.read(name) for name in saved.namelist() if not name.startswith("docProps")}
    return [zipped({"cv.xml": SAMPLES[0]}), gzip.compress(SAMPLES[2], mtime=0), zipped(parts)]


def test_a_workbook_that_lost_some_bytes_is_refused(read):
    workbook = packed()[2]
    assert "cannot be read as a workbook" in read(workbook[:4] + workbook[6:])[0].cause


@st.composite
def damaged(draw, originals):
    data = draw(st.sampled_from(originals))
    for _ in range(draw(st.integers(1, 5))):
        start, length = draw(st.integers(0, len(data))), draw(st.sampled_from([0, 1, 1, 9, 2000]))
        data = data[:start] + draw(st.sampled_from(MARKS) | st.binary(max_size=3)) + data[start + length :]
    return data


@SEEDED
@given(damaged(SAMPLES + packed()) | JSON.map(json.dumps) | st.binary() | st.text())
def test_any_input_gives_records_or_a_cause(read, content):
    items = read(content)
    assert items and all(item.cause for item in items if isinstance(item, Skipped))


@settings(SEEDED, max_examples=120)
@given(damaged(SAMPLES))
def test_whatever_is_read_can_be_imported_and_a_repeat_changes_nothing(study, data):
    study.researchers.all().delete()
    study.publications.all().delete()

    def run():
        return import_sources(study, read_stream("file", io.BytesIO(data), len(data)), owner="Bia <bia@example.org>")

    first = run()
    assert first.summary() and not run().changed


REPEATS = [*'{[&\\$",; \n\t(-1©', "<a>", "<i ", "&amp;", "\\'{", ", ", "@a{", "A.", "a@", " and "]
FRAMES = [
    "%s",
    "name,email,title,keywords,authors,doi\nAna,{0},T,{0},{0},{0}",
    "%s,name\nAna",
    '{"name": "Ana", "publications": [{"title": "T", "abstract": "%s"}]}',
    "@article{k, title={T}, abstract={%s}}",
    "@article{k, title={T}, author={%s}}",
    "TY  - JOUR\nTI  - %s\nER  -",
    "PT J\nAU A\nTI T\nOI %s\nER",
    "PMID- 1\nTI  - T\nAB  - %s",
    '<CURRICULO-VITAE><DADOS-GERAIS NOME-COMPLETO="Ana"/><PRODUCAO-BIBLIOGRAFICA>%s',
]


@pytest.mark.parametrize("frame", FRAMES)
def test_long_repetitions_stay_within_a_cap(read, frame):
    """Anything quadratic would take minutes on these, so the cap is loose enough for the slowest machine."""
    for repeat in REPEATS:
        text = frame.replace("{0}", "%s").replace("%s", repeat * (60_000 // len(repeat)))
        start = time.process_time()
        assert read(text)
        assert time.process_time() - start < 5, repeat


def test_json_lines_are_read_in_memory_that_does_not_grow_with_the_file():
    line = json.dumps({"name": "Ana", "publications": [{"title": "T", "abstract": "soil " * 10_000}]}) + "\n"
    data = line.encode() * 3_000
    tracemalloc.start()
    try:
        assert sum(1 for source in read_stream("big", io.BytesIO(data), len(data)) for _ in source.items) == 3_000
        assert tracemalloc.get_traced_memory()[1] < len(data) / 2
    finally:
        tracemalloc.stop()
