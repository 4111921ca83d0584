"""A Perito for a benchmark that also calls its code."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django

from tests.programs import Installation


@contextmanager
def own_installation(home: Path | None) -> Iterator[Installation]:
    """A Perito in the given folder or a temporary one, whose database this process has joined."""
    with tempfile.TemporaryDirectory() as folder, Installation((home or Path(folder) / "home").resolve()) as perito:
        os.environ.clear()
        os.environ.update(perito.env, DJANGO_SETTINGS_MODULE="perito.settings")
        django.setup()
        from perito.runtime.services import database

        with database():
            yield perito
