import gettext
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.programs import CHECKOUT, require


@pytest.mark.parametrize("language", ["pt", "es"])
def test_every_message_is_translated_and_compiled(tmp_path, language):
    require("xgettext")
    for folder in ("templates", "judging", "search", "expertise"):
        shutil.copytree(CHECKOUT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(CHECKOUT / "judging" / "locale", tmp_path / "locale")
    shutil.rmtree(tmp_path / "judging" / "locale")
    subprocess.run(
        [sys.executable, "-m", "django", "makemessages", "-l", language],
        cwd=tmp_path,
        check=True,
        env={"PATH": os.environ["PATH"]},
    )
    folder = tmp_path / "locale" / language / "LC_MESSAGES"
    compiled = ["msgfmt", "--check-format", "--statistics", "-o", "fresh.mo", "django.po"]
    counts = subprocess.run(
        compiled, cwd=folder, check=True, capture_output=True, text=True, env={"PATH": os.environ["PATH"]}
    ).stderr
    assert re.fullmatch(r"\d{3} translated messages\.\n", counts)

    def catalogue(name):
        with (folder / name).open("rb") as file:
            return {key: text for key, text in gettext.GNUTranslations(file)._catalog.items() if key}

    assert catalogue("django.mo") == catalogue("fresh.mo")
