"""What others see while an import is open, and what is left when it is cut off."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import Error, connection
from django.test import Client

from tests.invitees import Tab, add_invitee, stored_grades

pytestmark = pytest.mark.django_db(transaction=True)

RAIN = {"title": "Rain in the south", "year": 2020}
MAIZE = {"title": "Maize in the north", "year": 2021}


@pytest.fixture
def open_import(load, monkeypatch):
    """Holds an import of these people with all its writes made and not committed. Gives its backend and its future."""
    written, go_on, backends = threading.Event(), threading.Event(), []

    def hold(study):
        if threading.current_thread() is threading.main_thread():
            return
        backends.append(connection.connection.get_backend_pid())
        written.set()
        go_on.wait(60)

    monkeypatch.setattr("expertise.importing.batch.recount_later", hold)

    def run(people):
        try:
            return load(file=people)
        finally:
            connection.close()

    @contextmanager
    def opened(people):
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(run, people)
            try:
                assert written.wait(60)
                yield backends[0], future
            finally:
                go_on.set()

    return opened


def test_a_researcher_saves_and_finishes_while_an_import_rewrites_their_records(study, load, open_import, papers):
    tab = Tab(Client(), add_invitee(study))
    person = dict(study.researchers.values("name", "email").get(), id=study.researchers.get().key)
    load(file=[{**person, "publications": [RAIN]}])
    with open_import([{**person, "name": "Corrected", "publications": [MAIZE]}]), connection.cursor() as cursor:
        cursor.execute("SET lock_timeout = '2s'")
        assert tab.autosave({"erosion": 4}).json()["applied"] == 1
        assert tab.client.post(tab.path, {"finish": ""}).status_code < 400
        cursor.execute("RESET lock_timeout")
    assert (stored_grades(study), papers()) == ({"erosion": 4}, {"Corrected": [MAIZE["title"]]})


def test_an_import_that_is_cut_off_leaves_the_study_as_it_was_and_can_be_repeated(load, open_import, papers):
    load(file=[{"id": "a", "name": "Ana", "publications": [RAIN]}])
    corrected = [{"id": "a", "name": "Ana Prado", "publications": [MAIZE]}, {"name": "Bia"}]
    with open_import(corrected) as (backend, future), connection.cursor() as cursor:
        cursor.execute("SELECT pg_terminate_backend(%s, 10000)", [backend])
    assert isinstance(future.exception(), Error) and papers() == {"Ana": [RAIN["title"]]}
    load(file=corrected)
    assert papers() == {"Ana Prado": [MAIZE["title"]], "Bia": []}
