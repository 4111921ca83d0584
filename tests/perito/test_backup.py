import json
import zipfile
from pathlib import Path

import pytest

from tests.mail_server import MailServer
from tests.programs import DEMO, Installation, begin_judging, external_postgres, fetch, save_rating

KINDS = ["qrels", "runs", "tags", "judgments", "comments", "profiles", "researchers"]
STORED = Path(__file__).with_name("stored")


def exports(perito, study="demo"):
    return {kind: perito.run("export", study, kind) for kind in KINDS}


def rewritten(source, target, name, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return target


def test_a_backup_taken_while_serving_moves_to_external_postgres_and_back(installation, tmp_path):
    with MailServer() as smtp, external_postgres(tmp_path / "postgres") as url:
        installation.env |= {"PERITO_EMAIL_URL": smtp.url, "PERITO_EMAILS_PER_DAY": "3"}
        server = installation.serve()
        installation.run("import", "demo", DEMO)
        installation.run("generate", "demo")
        installation.run("invite", "demo", "--yes", "--pilot", "5")
        link = smtp.link_for(smtp.received[0][0])
        first, second, *_ = begin_judging(link)
        save_rating(link, first, 4)
        installation.run("backup", tmp_path / "one.zip")
        judgments = installation.run("export", "demo", "judgments")
        installation.stop(server)
        assert (tmp_path / "one.zip").stat().st_mode & 0o077 == 0

        with Installation(tmp_path / "other", PERITO_DATABASE_URL=url, PERITO_EMAIL_URL=smtp.url) as other:
            other.port, other.url = installation.port, installation.url
            other.run("restore", tmp_path / "one.zip")
            other.serve()
            assert other.run("export", "demo", "judgments") == judgments
            assert save_rating(link, second, 2)["applied"] == 1
            assert "restored from a backup" in other.attempt("invite", "demo", "--yes").stderr
            assert len(smtp.received) == 3
            other.run("invite", "demo", "--yes", "--after-restore")
            # The two that were waiting may have been sent by the original, so they are not sent unasked.
            assert (len(smtp.counts), len(smtp.received)) == (10, 10)
            other.run("backup", tmp_path / "two.zip")
            expected = exports(other)

    assert "Nothing was done" in installation.attempt("restore", tmp_path / "two.zip").stderr
    installation.serve()
    installation.run("restore", tmp_path / "two.zip", "--yes")
    assert exports(installation) == expected
    assert fetch(link).count(" checked") == 2
    assert len(list((installation.home / "backups").glob("before-restore-*.zip"))) == 1


def test_data_from_the_first_release_opens_whole(installation):
    """Never remake the stored files: what users stored must keep opening, through migrations if need be."""
    installation.run("restore", STORED / "0.1.0.zip")
    expected = json.loads((STORED / "0.1.0.json").read_text())
    installation.serve()
    assert exports(installation) == expected["exports"]
    assert fetch(installation.url + expected["link"]).count(" checked") == expected["rated"]
    installation.run("generate", "demo")
    assert installation.run("export", "demo", "judgments") == expected["exports"]["judgments"]


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("manifest.json", lambda text: text.replace(b"0001_initial", b"9999_future"), "newer Perito"),
        ("manifest.json", lambda text: b"[]", "not a whole Perito backup"),
        ("judging_pool", lambda text: b"", "not a whole Perito backup"),
        ("judging_judgment", lambda text: text + b"nonsense\n", "not a whole Perito backup"),
    ],
)
def test_a_damaged_or_newer_backup_changes_nothing(installation, tmp_path, name, change, message):
    installation.run("import", "mine", DEMO)
    refused = installation.attempt(
        "restore", rewritten(STORED / "0.1.0.zip", tmp_path / "bad.zip", name, change), "--yes"
    )
    assert (refused.returncode, message in refused.stderr, "Traceback" in refused.stderr) == (1, True, False)
    assert len(installation.rows("mine", "researchers")) == 12


def test_an_upgrade_takes_a_backup_first_and_an_older_release_refuses_newer_data(installation):
    installation.run("import", "demo", DEMO)
    installation.run("migrate", "search", "zero")
    assert "Upgrading the database" in installation.attempt("export", "demo", "qrels").stderr
    (copy,) = (installation.home / "backups").glob("before-upgrade-*.zip")
    installation.run("restore", copy, "--yes")
    assert len(installation.rows("demo", "researchers")) == 12

    installation.python(
        "from django.db.migrations.recorder import MigrationRecorder as M;"
        "M.Migration.objects.create(app='judging', name='9999_future')"
    )
    refused = installation.attempt("serve", "--port", installation.port)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "written by a newer Perito" in refused.stderr
