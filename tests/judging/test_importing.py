import pytest
from django.core.management import call_command

from expertise.models.records import Researcher
from expertise.models.studies import Study
from judging.importing import import_judgments
from judging.models.pools import Pool
from recommenders.normal_form import tag_id
from tests.invitees import Tab, add_invitee, exported, stored_grades


def row(tag="erosion", grade="4", **more):
    return {"researcher": "ana", "tag_id": tag_id(tag), "tag": tag, "grade": grade} | more


def test_an_export_comes_back_whole(client, study, tmp_path):
    tags, copy = ["soil carbon", "=cálcio, “livre”", "erosion"], Study.objects.create(slug="copy")
    for key, button in [("ana", "finish"), ("-bo", "save")]:
        tab = Tab(client, add_invitee(study, key, tags))
        tab.submit("evidence", value=tab.names["erosion"])
        tab.submit(button, dict(zip(tags, [4, 1, 3], strict=True)))
        add_invitee(copy, key, tags)
    original = exported(study, "judgments")
    (tmp_path / "judgments.csv").write_text(original, newline="")
    for slug in ("copy", "copy", "soil"):
        call_command("import", slug, str(tmp_path / "judgments.csv"))
    assert exported(copy, "judgments") == exported(study, "judgments") == original


def test_an_import_changes_no_judgment(client, study):
    tab = Tab(client, add_invitee(study))
    tab.autosave({"erosion": 1, "cover crops": None, "soil carbon": 3})
    counts, skipped = import_judgments(study, [row(), row("cover crops"), row("soil carbon", "3")])
    assert (counts, stored_grades(study)) == ({"unchanged": 1}, {"soil carbon": 3, "erosion": 1})
    assert [cause for _, cause in skipped] == [
        "“erosion” has the grade 1, and an import changes no judgment",
        "“cover crops” was cleared by its owner, and an import changes no judgment",
    ]


def test_four_columns_are_final_answers_and_a_new_tag_joins_the_pool(study):
    add_invitee(study)
    counts, _ = import_judgments(study, [row(), row("Cover-Crop", "2.0", tag_id=""), row("tillage", "3,00E+00")])
    assert (counts, stored_grades(study)) == ({"added": 3}, {"erosion": 4, "cover crops": 2, "tillage": 3})
    assert Pool.objects.finished().flagged().count() == 0
    assert Pool.objects.finished().get().frozen_at


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"grade": "0"}, "the grade must be 1, 2, 3 or 4, not “0”"),
        ({"grade": ""}, "the grade must be 1, 2, 3 or 4, not “”"),
        ({"researcher": "zed"}, "nobody in this study has the id “zed”"),
        ({"researcher": "new"}, "“new” has no pool: run `generate`"),
        ({"finished": "maybe"}, "“finished” must be yes or no"),
        ({"created_at": "03/04/2027"}, "“created_at” must be a time such as"),
        ({"tag_id": "t1-0", "tag": ""}, "the tag is not in this pool"),
    ],
)
def test_a_row_that_cannot_be_used_is_reported_and_the_rest_is_kept(study, change, cause):
    add_invitee(study)
    Researcher.objects.create(study=study, key="new", name="New")
    _, [(index, said)] = import_judgments(study, [row("soil carbon"), row() | change])
    assert (index, said[: len(cause)], stored_grades(study)) == (1, cause, {"soil carbon": 4})
