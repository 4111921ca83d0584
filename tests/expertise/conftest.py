import io
import json
from pathlib import Path

import pytest

from expertise.importing.batch import import_sources
from expertise.readers.files import read_paths, read_stream
from tests.expertise.replay import Replay


@pytest.fixture(scope="session")
def samples():
    """The same two fictional papers in every format."""
    return Path(__file__).parent / "samples"


@pytest.fixture(scope="session")
def read():
    """Everything that the readers make of some bytes or text."""

    def items(content, name="file", **columns):
        data = content.encode() if isinstance(content, str) else content
        return [item for source in read_stream(name, io.BytesIO(data), len(data), columns) for item in source.items]

    return items


@pytest.fixture
def load(study, tmp_path):
    """Imports files given as name=content, where a list is written as JSON Lines. Returns the report."""

    def run(*paths, owner="", only_add=False, dry_run=False, **files):
        for name, content in files.items():
            text = "\n".join(map(json.dumps, content)) if isinstance(content, list) else content
            (tmp_path / name).write_text(text)
        sources = read_paths([*paths, *(tmp_path / name for name in files)])
        return import_sources(study, sources, owner=owner, only_add=only_add, dry_run=dry_run)

    return run


@pytest.fixture
def papers(study):
    """From each researcher's name to one field of their publications, sorted."""

    def of(field="title"):
        people = study.researchers.all()
        return {r.name: sorted(r.authorships.values_list(f"publication__{field}", flat=True)) for r in people}

    return of


@pytest.fixture
def replay(db, settings, monkeypatch):
    """Where the services' clients send their requests, with short waits between tries."""
    monkeypatch.setattr("expertise.services.calls.BACKOFF_SECONDS", (0.01, 0.01))
    monkeypatch.setattr("expertise.services.calls._announced", {})
    with Replay() as server:
        for name, url in server.urls.items():
            setattr(settings, name, url)
        settings.CONTACT_EMAIL = "office@example.org"
        yield server
        server.shutdown()
