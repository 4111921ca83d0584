import io
import zipfile

import pytest

from recommenders import pipelines
from tests.expertise.replay import Replay, Reply

RELEASE = "es_core_news_sm-3.8.0"
WHEEL = f"/{RELEASE}/{RELEASE}-py3-none-any.whl"


def wheel(folder):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(f"{folder}/config.cfg", "[nlp]")
    return data.getvalue()


GOOD = wheel(f"es_core_news_sm/{RELEASE}")


@pytest.fixture
def releases(monkeypatch, tmp_path):
    with Replay() as server:
        monkeypatch.setattr(pipelines, "RELEASES", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(pipelines, "cache_folder", lambda name: tmp_path / name)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def test_a_pipeline_is_fetched_once_through_a_redirect(releases):
    releases.on(WHEEL, Reply(status=302, headers={"Location": "/asset"}))
    releases.on("/asset", GOOD)
    assert pipelines.fetch_pipeline("es") and pipelines.fetch_pipeline("es")
    assert pipelines.available_pipelines()["es"] == RELEASE
    assert len(releases.requests) == 2


@pytest.mark.parametrize("bad", [Reply(status=503), b"<html>Sign in</html>", GOOD[:-30], wheel("another")])
def test_a_failed_download_leaves_nothing_in_the_way_of_the_next(releases, bad):
    releases.on(WHEEL, bad, GOOD)
    assert not pipelines.fetch_pipeline("es")
    assert pipelines.fetch_pipeline("es")
