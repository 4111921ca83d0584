import io

import pytest
from django.core.management import call_command

from expertise.errors import Refusal
from expertise.models.imports import Record
from expertise.models.records import Authorship, Publication, Researcher
from expertise.models.studies import Event, Study

pytestmark = pytest.mark.django_db


def run(*arguments):
    output = io.StringIO()
    call_command("import", *arguments, stdout=output)
    return output.getvalue().splitlines()


def everything():
    return [
        list(model.objects.order_by("id").values()) for model in (Researcher, Publication, Authorship, Record, Event)
    ]


@pytest.mark.parametrize("name", ["people.jsonl", "pairs.csv"])
def test_co_authors_share_a_paper_and_keep_their_own_keywords(samples, name):
    assert run("soil", samples / name) == [
        "Researchers: 2 added, 0 updated, 0 unchanged.",
        "Publications: 3 added, 0 updated, 0 unchanged.",
    ]
    shared = Study.objects.get(slug="soil").publications.get(doi="10.5555/soil_1")
    assert dict(shared.authorships.values_list("researcher__key", "keywords")) == {
        "r1": ["soil carbon", "remote sensing"],
        "r2": ["satellites"],
    }
    assert Publication.objects.count() == 2


def test_importing_again_changes_nothing(samples):
    files = [samples / name for name in ("roster.csv", "people.jsonl", "lattes.xml", "scopus.csv")]
    run("soil", *files)
    before = everything()
    assert run("soil", *reversed(files))[0] == "Researchers: 0 added, 0 updated, 3 unchanged."
    assert everything() == before


def test_studies_share_nothing(samples):
    run("one", samples / "people.jsonl")
    run("two", samples / "people.jsonl")
    assert [study.publications.count() for study in Study.objects.all()] == [2, 2]


def test_a_preview_reports_the_same_and_creates_not_even_the_study(samples):
    preview = run("soil", samples / "people.jsonl", "--dry-run")
    assert not Study.objects.exists()
    assert run("soil", samples / "people.jsonl") == preview


def test_one_bad_file_is_reported_and_the_rest_imported(samples, tmp_path, capsys):
    (tmp_path / "cv.zip").write_text("Captcha")
    assert run("soil", tmp_path / "cv.zip", samples / "roster.csv")[-1] == "Skipped: 1."
    assert f"Skipped {tmp_path}/cv.zip: it is not a Lattes archive" in capsys.readouterr().err
    assert Researcher.objects.count() == 3


@pytest.mark.parametrize(("name", "message"), [("absent", "There is no file"), ("empty", "Nothing was imported")])
def test_a_mistake_leaves_no_empty_study(tmp_path, name, message):
    (tmp_path / "empty").touch()
    with pytest.raises(Refusal, match=message):
        run("soil", tmp_path / name)
    assert not Study.objects.exists()


def test_an_ambiguous_column_is_named_with_the_option_that_settles_it(tmp_path, capsys):
    (tmp_path / "staff.csv").write_text("Name,E-mail,Mail\nAna,a@example.org,b@example.org\n")
    with pytest.raises(Refusal):
        run("soil", tmp_path / "staff.csv")
    assert "the columns “E-mail” and “Mail” could each be the email" in capsys.readouterr().err
    run("soil", tmp_path / "staff.csv", "--column", "Mail=email")
    assert Researcher.objects.get().email == "b@example.org"


def test_judgments_go_to_their_importer_and_its_causes_get_their_places(samples, tmp_path, capsys):
    (tmp_path / "grades.csv").write_text("researcher,tag_id,tag,grade\nnobody,,soil,3\nanybody,,soil,3\n")
    run("soil", tmp_path / "grades.csv", samples / "roster.csv")
    assert "grades.csv, line 3: nobody in this study has the id “anybody”" in capsys.readouterr().err
