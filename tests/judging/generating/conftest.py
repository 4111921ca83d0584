import io
import json

import pytest
from django.core.management import call_command

from tests.bibliographies import career


@pytest.fixture
def add_people(study, tmp_path):
    """Imports numbered careers, and researchers given as records."""

    def add(*people):
        records = [p if isinstance(p, dict) else {"id": f"r{p}", "publications": list(career(p))} for p in people]
        path = tmp_path / "people.jsonl"
        path.write_text("".join(json.dumps({"name": f"Dr {record['id']}"} | record) + "\n" for record in records))
        call_command("import", study.slug, str(path), stdout=io.StringIO())

    return add


@pytest.fixture
def generate(study):
    def run(*options, **settings):
        for name, value in settings.items():
            setattr(study, name, value)
        study.save()
        call_command("generate", study.slug, *options)
        return study.generations.newest()

    return run
