import zipfile
import zlib
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from expertise.jobs.planning import end_job
from expertise.models.imports import Import, Piece
from expertise.models.jobs import Job
from expertise.models.studies import Study
from expertise.signals import ticked
from expertise.withdrawing import delete_researcher

AMBIGUOUS = b"Name,E-mail,Mail\nAna,a@example.org,b@example.org\n"


@pytest.fixture
def send(console, study, run_jobs):
    """Uploads files given as name=bytes, and returns the import after the workers have previewed it."""

    def upload(**files):
        console.post(reverse("upload", args=["soil"]), {"files": [SimpleUploadedFile(*file) for file in files.items()]})
        run_jobs()
        return study.imports.latest("id")

    return upload


def kept_bytes():
    return b"".join(zlib.decompress(piece.data) for piece in Piece.objects.all())


def test_nothing_changes_until_the_preview_is_confirmed(study, console, send, samples, run_jobs):
    pending = send(staff=(samples / "roster.csv").read_bytes(), cv=(samples / "lattes.xml").read_bytes())
    assert pending.summary.startswith("Researchers: 3 added") and not study.researchers.exists()
    assert b"Mapping soil" in kept_bytes() and b"98765432100" not in kept_bytes()
    for _ in range(2):
        console.post(pending.get_absolute_url(), {"confirm": ""})
    run_jobs()
    assert (study.researchers.count(), study.publications.count(), Piece.objects.count()) == (3, 2, 0)
    assert study.events.get().actor == "ana@example.org"


def test_only_the_table_with_a_question_is_kept_until_it_is_answered(study, console, send, samples, run_jobs, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(samples / "lattes.xml", "a.xml")
        archive.writestr("b.csv", AMBIGUOUS)
        archive.write(samples / "papers.ris", "c.ris")
    pending = send(all=(tmp_path / "all.zip").read_bytes())
    assert [zlib.decompress(piece.data) for piece in Piece.objects.filter(is_read=False)] == [AMBIGUOUS]
    console.post(pending.get_absolute_url(), {"column-0": "ignore", "column-1": "email"})
    run_jobs()
    assert not Piece.objects.filter(is_read=False).exists()
    console.post(pending.get_absolute_url(), {"confirm": ""})
    run_jobs()
    assert sorted(study.researchers.values_list("email", flat=True)) == ["", "b@example.org"]
    assert study.publications.exclude(abstract="").count() == 1


def test_a_large_file_crosses_pieces_whole(send, monkeypatch):
    monkeypatch.setattr("expertise.importing.pieces.PIECE_BYTES", 100)
    rows = "".join(f"r{n},Ana {n}\n" for n in range(40))
    assert send(staff=f"id,name\n{rows}".encode()).summary == "Researchers: 40 added, 0 updated, 0 unchanged."


def test_a_discarded_forgotten_or_cancelled_upload_is_not_kept(console, send):
    console.post(send(staff=AMBIGUOUS).get_absolute_url(), {"discard": ""})
    send(staff=AMBIGUOUS)
    ticked.send(None)
    assert Import.objects.update(changed_at=timezone.now() - timedelta(hours=25)) == 1
    console.post(reverse("upload", args=["soil"]), {"files": SimpleUploadedFile("staff", AMBIGUOUS)})
    end_job(Job.objects.running().get(), Job.State.CANCELLED)
    ticked.send(None)
    assert not Import.objects.exists() and not Piece.objects.exists()


def test_a_report_forgets_someone_who_was_erased(study, console, send, run_jobs):
    pending = send(staff=b"name,email\nAna,office@example.org\nBia,office@example.org\n")
    console.post(pending.get_absolute_url(), {"confirm": ""})
    run_jobs()
    assert "office@example.org" in console.get(pending.get_absolute_url()).text
    delete_researcher(study.researchers.get(name="Ana"))
    assert "office@example.org" not in console.get(pending.get_absolute_url()).text


def test_an_upload_needs_the_csrf_token(admin, study):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin, backend="django.contrib.auth.backends.ModelBackend")
    assert client.post(reverse("upload", args=["soil"]), {"files": SimpleUploadedFile("a", b"x")}).status_code == 403


@pytest.mark.parametrize(
    ("count", "size", "message"),
    [(0, 1, "Choose at least one file"), (3, 1, "too many files"), (1, 3 << 20, "may hold 2 MB")],
)
def test_an_empty_or_oversized_upload_is_refused(console, settings, monkeypatch, count, size, message):
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 2
    monkeypatch.setattr("expertise.readers.limits.UPLOAD_BYTES", 2 << 20)
    files = [SimpleUploadedFile("a", b"x" * size) for _ in range(count)]
    back = f"http://testserver{reverse('import', args=['soil'])}"
    assert (
        message in console.post(reverse("upload", args=["soil"]), {"files": files}, follow=True, HTTP_REFERER=back).text
    )
    assert not Import.objects.exists()


def test_another_studys_import_is_not_found(console):
    theirs = Study.objects.create(slug="other").imports.create(label="theirs", state="previewed")
    for slug in ("soil", "other"):
        assert console.post(reverse("import-report", args=[slug, theirs.id]), {"discard": ""}).status_code == 404
