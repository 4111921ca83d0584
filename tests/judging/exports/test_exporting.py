import io
import json
import zipfile

import pytest
from django.core.management import call_command

from expertise.errors import Refusal
from expertise.models.records import Researcher
from judging.exports.tables import write_csv
from judging.models.pools import Pool
from recommenders.normal_form import tag_id
from tests.invitees import TAGS, Tab, add_invitee, exported, rows_of
from tests.judged_studies import add_generation, add_pool

CARBON, EROSION, CROPS = map(tag_id, TAGS)


@pytest.fixture
def judged(client, study):
    Tab(client, add_invitee(study, "ana")).submit("finish", {"soil carbon": 4, "erosion": 1, "cover crops": 3})
    unfinished = Tab(client, add_invitee(study, "b/../o", email="bo@example.org"))
    unfinished.autosave({"soil carbon": 2, "erosion": 4}, seq=1)
    unfinished.autosave({"erosion": None}, seq=2)
    add_invitee(study, "cy")
    return study


def test_qrels_have_one_line_for_each_grade_that_stands(judged):
    anas = sorted([f"ana 0 {CARBON} 2", f"ana 0 {EROSION} 0", f"ana 0 {CROPS} 1"])
    assert exported(judged, "qrels").splitlines() == [*anas, f"b/../o 0 {CARBON} 0"]
    assert exported(judged, "qrels", finished_only=True).splitlines() == anas
    assert exported(judged, "qrels", researcher="cy") == ""
    Pool.objects.finished().update(too_fast=True)
    assert exported(judged, "qrels", without_flagged=True) == f"b/../o 0 {CARBON} 0\n"


def test_runs_fall_strictly_and_tags_name_every_id(judged):
    assert exported(judged, "runs", researcher="ana", recommender="cov-title").splitlines() == [
        f"ana Q0 {CROPS} 1 3 cov-title",
        f"ana Q0 {EROSION} 2 2 cov-title",
        f"ana Q0 {CARBON} 3 1 cov-title",
    ]
    assert len(exported(judged, "runs").splitlines()) == 18
    add_pool(judged, "di", {"tf-title": ["Erosions", "tillage"]}, ["Erosions"])
    names = dict(line.split("\t") for line in exported(judged, "tags").splitlines())
    assert names == {tag_id(text): text for text in [*TAGS, "tillage"]}


def test_runs_stay_with_a_frozen_pool_and_profiles_are_the_newest(client, judged):
    before = exported(judged, "runs", researcher="ana"), exported(judged, "judgments")
    add_generation(judged, ["tf-title", "tf-keywords"])
    with pytest.raises(Pool.DoesNotExist):
        add_pool(judged, "ana", {"tf-title": ["tillage"]}, ["tillage"])
    assert (exported(judged, "runs", researcher="ana"), exported(judged, "judgments")) == before
    assert list(map(json.loads, exported(judged, "profiles").splitlines())) == [
        {"researcher": "ana", "recommender": "tf-title", "tags": ["tillage"]},
        {"researcher": "ana", "recommender": "tf-keywords", "tags": []},
    ]


def test_judgments_say_which_pools_are_finished(judged):
    rows = rows_of(exported(judged, "judgments"))
    assert [(row["researcher"], row["tag_id"], row["tag"], row["grade"], row["finished"]) for row in rows] == [
        ("ana", CARBON, "soil carbon", "4", "yes"),
        ("ana", EROSION, "erosion", "1", "yes"),
        ("ana", CROPS, "cover crops", "3", "yes"),
        ("b/../o", CARBON, "soil carbon", "2", "no"),
    ]
    assert rows[0]["finished_at"] == f"{Pool.objects.finished().get().finished_at:%Y-%m-%dT%H:%M:%SZ}"


def test_links_freeze_pools_and_everyone_has_a_status(judged):
    Researcher.objects.create(study=judged, key="di", name="=HYPERLINK(1)")
    people = rows_of(exported(judged, "researchers"))
    assert [row["status"] for row in people] == ["finished", "started", "pooled", "unpooled"]
    assert (people[3]["name"], Pool.objects.filter(frozen_at=None).count()) == ("'=HYPERLINK(1)", 1)
    links = rows_of(exported(judged, "links"))
    assert links[2]["link"] == "http://127.0.0.1:8000" + Researcher.objects.get(key="cy").invitation.path
    assert (len(links), Pool.objects.filter(frozen_at=None).count()) == (3, 0)


def test_no_cell_is_a_formula():
    cells = ["=1", "+1", "-1", "@a", "\t=1", "'=1", "'tis", "a=1", -1]
    assert "".join(write_csv(["a"], [cells])) == "a\r\n'=1,'+1,'-1,'@a,'\t=1,''=1,'tis,a=1,-1\r\n"


def test_the_command_writes_data_and_counts_apart(judged, capsys):
    call_command("export", "soil", "qrels")
    assert capsys.readouterr() == (
        exported(judged, "qrels"),
        "Pools with judgments: 1 finished and 1 unfinished, of which 0 flagged.\n",
    )
    assert judged.events.first().action == "exported qrels"


def test_a_file_each_stays_inside_its_folder(judged, console, tmp_path):
    call_command("export", "soil", "qrels", "--per-researcher", "-o", str(tmp_path / "out"))
    written = {path.name: path.read_text() for path in tmp_path.rglob("*") if path.is_file()}
    assert written == {
        "ana.qrels": exported(judged, "qrels", researcher="ana"),
        "b%2F..%2Fo.qrels": f"b/../o 0 {CARBON} 0\n",
    }
    archive = zipfile.ZipFile(io.BytesIO(console.post("/studies/soil/exports/", {"split": "qrels"}).getvalue()))
    assert {name: archive.read(name).decode() for name in archive.namelist()} == written


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["runs", "--recommender", "bm25"], "no recommender “bm25”. There are: cov-title, tf-title"),
        (["qrels", "--researcher", "zed"], "has the id “zed”"),
        (["tags", "--per-researcher"], "does not apply"),
        (["qrels", "--recommender", "tf-title"], "applies only"),
    ],
)
def test_a_mistake_leaves_the_old_file_alone(judged, tmp_path, arguments, message):
    (tmp_path / "out").write_text("old")
    with pytest.raises(Refusal, match=message):
        call_command("export", "soil", *arguments, "-o", str(tmp_path / "out"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_download_is_the_same_as_the_command_and_is_logged(judged, console):
    reply = console.post("/studies/soil/exports/", {"kind": "judgments", "finished_only": "1"})
    assert reply.getvalue().decode() == "\ufeff" + exported(judged, "judgments", finished_only=True)
    assert reply["Content-Disposition"] == 'attachment; filename="soil-judgments.csv"'
    assert judged.events.filter(actor="ana@example.org", action="exported judgments").count() == 1
