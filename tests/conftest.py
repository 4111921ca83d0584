import os
import shutil
from contextlib import nullcontext
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.db import connection
from playwright.sync_api import sync_playwright

from expertise.jobs.running import finish_jobs, run_next_step
from expertise.models.studies import Study
from perito.runtime.postgres import Postgres
from tests.mail_server import MailServer
from tests.programs import Installation, require

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


def pytest_unconfigure():
    shutil.rmtree(settings.HOME, ignore_errors=True)


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    with Postgres(settings.HOME).running():
        yield


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(os.environ.get("PERITO_TEST_DATA", settings.ASSETS.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"PERITO_TEST_DATA names no folder of outside data: {folder}")
    return folder


@pytest.fixture
def study(db):
    return Study.objects.create(slug="soil")


@pytest.fixture
def large(monkeypatch):
    """Every study counts as too large for a page to do a worker's part."""
    monkeypatch.setattr(Study, "is_small", False)


@pytest.fixture
def admin(study, django_user_model):
    """An ordinary admin, who runs `study` alone."""
    user = django_user_model.objects.create_user("ana@example.org", email="ana@example.org", password="a long password")
    study.admins.add(user)
    return user


@pytest.fixture
def console(client, admin):
    client.force_login(admin, backend="django.contrib.auth.backends.ModelBackend")
    return client


def run_steps():
    while run_next_step():
        pass
    finish_jobs()


@pytest.fixture
def run_jobs(db):
    """Does a worker's part in this process."""
    return run_steps


@pytest.fixture(autouse=True)
def commands_use_the_test_database(monkeypatch):
    """Lets `call_command` run on the test's own database, with this process as its worker."""
    monkeypatch.setattr("perito.runtime.services.database", nullcontext)
    monkeypatch.setattr("perito.runtime.services.workers", lambda: nullcontext(run_steps))


@pytest.fixture
def smtp(settings):
    with MailServer() as server:
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        settings.DEFAULT_FROM_EMAIL = "Research Office <office@example.org>"
        yield server


@pytest.fixture
def installation(tmp_path):
    """A Perito of its own, driven as a user would: through the command, with real Postgres and workers."""
    with Installation(tmp_path / "data folder") as perito:
        yield perito


@pytest.fixture(scope="module")
def browser(django_db_setup):
    chromium = os.environ.get("PERITO_TEST_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright runs an event loop in this thread, which Django would take for asynchronous code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        chromium = chromium or require(playwright.chromium.executable_path, "Chromium")
        launched = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        yield launched
        launched.close()
        connection.close()


@pytest.fixture
def page(browser):
    """Fails its test on a script error or a breach of the content security policy."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    opened, faults = context.new_page(), []
    opened.on("pageerror", lambda error: faults.append(str(error)))
    opened.on("console", lambda line: faults.append(line.text) if "Content Security Policy" in line.text else None)
    yield opened
    context.close()
    assert faults == []


@pytest.fixture
def console_page(page, live_server, console):
    """The browser, signed in as `admin`."""
    session = console.cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
    return page


@pytest.fixture
def assert_accessible():
    """No WCAG 2.2 AA violation and no sideways scroll, on a small phone in the dark and on a desktop in the light."""

    def check(page):
        for width, scheme in [(320, "dark"), (1280, "light")]:
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme=scheme)
            found = Axe().run(page, options={"runOnly": WCAG_22_AA}).response["violations"]
            assert [(page.url, fault["id"], fault["nodes"][0]["html"]) for fault in found] == []
            assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url

    return check
