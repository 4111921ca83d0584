import os
import subprocess
from contextlib import suppress
from urllib.error import HTTPError

import pytest

from benchmarks import chaos
from tests.programs import DEMO, Installation, begin_judging, save_rating, wait_until


@pytest.mark.parametrize("broker", ["postgres", "redis"])
def test_kills_lose_no_rating_and_repeat_no_mail(tmp_path, broker):
    report = chaos.run(tmp_path, broker, kills=4, invitations=120, workload=20)
    assert report["mail"]["sent"] + report["mail"]["unknown"] + report["mail"]["bounced"] == 120
    assert report["mail"]["sent"] >= 105
    assert report["generations"]["finished"] >= 1


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if os.geteuid() or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=150m", "none", disk]).returncode:
        pytest.skip("only root on Linux can make a small disk")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_gives_an_error_and_no_false_saved(small_disk, tmp_path):
    with Installation(small_disk / "home") as perito:
        perito.log = tmp_path / "log"
        perito.serve()
        perito.run("import", "demo", DEMO)
        perito.run("generate", "demo")
        links = {row["researcher"]: row["link"] for row in perito.rows("demo", "links")}
        tags = [(key, name, text) for key, link in links.items() for name, text in begin_judging(link).items()]
        with suppress(OSError), (small_disk / "ballast").open("wb", buffering=0) as ballast:
            while True:
                ballast.write(bytes(4096))

        saved, refused = set(), []
        for key, name, text in tags[:300]:
            try:
                save_rating(links[key], name, 3)
                saved.add((key, text))
            except HTTPError as error:
                refused.append(error.code)
        assert refused
        assert set(refused) <= {500, 503}
        failed = perito.attempt("backup", small_disk / "backup.zip")
        assert (failed.returncode, "Traceback" in failed.stderr) == (1, False)
        assert not (small_disk / "backup.zip").exists()

        (small_disk / "ballast").unlink()
        key, name, text = tags[-1]
        wait_until(lambda: save_rating(links[key], name, 3))
        assert {(row["researcher"], row["tag"]) for row in perito.rows("demo", "judgments")} >= saved | {(key, text)}
