import hashlib
import zipfile
from collections import Counter

import pytest

from expertise.errors import Refusal
from expertise.models.studies import Study
from judging.models.invitations import Invitation
from judging.models.pools import Pool
from tests.judged_studies import NAMES, add_crowd, add_respondent, erase, evaluate, printed, trec_eval


@pytest.fixture
def bundle(tmp_path):
    def export():
        printed("export", "soil", "bundle", "-o", tmp_path / "bundle.zip")
        with zipfile.ZipFile(tmp_path / "bundle.zip") as archive:
            archive.extractall(tmp_path)
            return {name: archive.read(name).decode() for name in archive.namelist()}

    return export


def column(text, place=0):
    return [line.split()[place] for line in text.splitlines()]


def test_the_bundle_alone_gives_the_reports_figures(study, bundle, tmp_path):
    add_crowd(study, 10)
    add_respondent(study, "unfinished", {"tf-title": ["soil"]}, {"soil": 4}, finished=False)
    files, ours = bundle(), evaluate(study)["recommenders"]
    for name in NAMES:
        theirs = trec_eval(tmp_path / "qrels.txt", tmp_path / "runs" / f"{name}.txt")
        assert theirs == {measure: f"{ours[name][measure]:.4f}" for measure in theirs}
        assert set(column(files[f"runs/{name}.txt"], 2)) <= set(column(files["tags.tsv"]))
    assert Counter(column(files["folds.tsv"], 1)) == dict.fromkeys("12345", 2)
    assert column(files["features.txt"], -2) == column(files["grades.tsv"]) == column(files["qrels.txt"])
    assert column(files["qrels.txt"]) == sorted(column(files["qrels.txt"]))
    sums = dict(reversed(line.split("  ")) for line in files.pop("SHA256SUMS").splitlines())
    assert sums == {name: hashlib.sha256(text.encode()).hexdigest() for name, text in files.items()}
    for fact in ("Tags can still identify a person", '"pool_size": 60', "| Pools left out as unfinished | 1 |"):
        assert fact in files["DATASHEET.md"]


def test_nothing_in_it_names_a_person(study, bundle):
    Study.objects.update(title="Quirino's study", organiser="Dr Quirino", contact="quirino@example.org")
    grades = dict.fromkeys(["clay", "Zélia Quirino", "QUIRINO, Zelia M.", "zq@example.org", "https://example.org"], 4)
    person = {"name": "Zélia Maria Quirino", "email": "zq@example.org", "area": "Pedology"}
    add_respondent(study, "staff-77", {"tf-title": list(grades)}, grades, **person)
    Invitation.objects.update(comment="A private remark", missing_tags=["private topic"])
    files = bundle()
    everything = " ".join([*files, *files.values()]).lower()
    for secret in (
        "quirino",
        "example.org",
        "staff-77",
        "pedology",
        "private",
        "paper 0",
        Invitation.objects.get().token,
    ):
        assert secret not in everything
    assert sorted(column(files["tags.tsv"], 1)) == ["[withheld]"] * 4 + ["clay"]


def test_pseudonyms_last_and_someone_who_withdraws_is_gone(study, bundle):
    add_crowd(study, 3)
    before = bundle()
    assert bundle() == before
    erase(study, "r001")
    after = set(column(bundle()["qrels.txt"]))
    assert len(after) == 2 and after < set(column(before["qrels.txt"]))


def test_the_datasheet_says_when_grades_are_simulated(study, bundle):
    add_crowd(study, 2)
    Pool.objects.update(simulated=True)
    assert "A program made up the grades of 2 of the 2 respondents" in bundle()["DATASHEET.md"]


def test_with_no_respondent_there_is_no_bundle(study, bundle):
    with pytest.raises(Refusal, match="no collection to publish"):
        bundle()
