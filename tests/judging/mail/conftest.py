import pytest
from django.core.management import call_command

from tests.invitees import add_invitee


@pytest.fixture
def people(study):
    return {key: add_invitee(study, key, area=area) for key, area in [("ana", "Soil"), ("bo", "Soil"), ("cy", "Sea")]}


@pytest.fixture
def command(capsys):
    """Runs `invite` or `remind` on the study, and gives what it said."""

    def run(name, *arguments):
        call_command(name, "soil", *arguments)
        return capsys.readouterr().err

    return run
