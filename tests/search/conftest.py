import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import pytest

from tests.search.faculty import add_researcher


@pytest.fixture(autouse=True)
def no_embedding_model(request, monkeypatch, tmp_path):
    """Exact orders must not depend on what this machine has downloaded."""
    if "embedding_model" not in request.fixturenames:
        monkeypatch.setattr("recommenders.embeddings.model_folder", lambda: tmp_path / "no model")
        monkeypatch.setattr("recommenders.embeddings.fetch_model", lambda: False)
        monkeypatch.setattr("search.feedback.fetch_model", lambda: False)


@pytest.fixture
def embedding_model():
    from recommenders.embeddings import fetch_model

    if not fetch_model():
        pytest.skip("the embedding model cannot be had")


@pytest.fixture
def faculty(study):
    """Ana and Bruno are listed. Clara is not, and Davi was never asked."""
    erosion = {
        "title": "Soil erosion on steep slopes",
        "abstract": "We measure runoff after tropical storms.",
        "year": 2020,
        "venue": "Catena",
        "doi": "10.1000/slopes",
    }
    people = [
        add_researcher(
            study,
            "Ana Conceição",
            [erosion, {"title": "Erosão do solo em cafezais", "keywords": ["Irrigação"], "year": 2018}],
            tags=["steep slopes"],
            grades={"soil erosion": 4, "cover crops": 3, "tropical storms": 2, "measure runoff after": 1},
            area="Agronomy",
            listed=True,
        ),
        add_researcher(
            study,
            "Bruno Lima",
            [{"title": "Remote sensing of soil erosion", "year": 2022}, "Counting trees from orbit"],
            grades={"remote sensing": 4, "soil erosion": 3},
            area="Geography",
            listed=True,
        ),
        add_researcher(
            study,
            "Clara Quiet",
            ["Soil erosion and zebra herds", "Zebra migration"],
            grades={"soil erosion": 4, "zebra migration": 4, "remote sensing": 4},
            area="Zoology",
        ),
        add_researcher(study, "Davi Rocha", ["A compiler for C++", "Parsing C# quickly"], area="Computing"),
    ]
    return {person.name.split()[0]: person for person in people}


class SearXNG(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.asked.append((self.path, form))
        pages = self.server.pages
        page = pages[int(form["pageno"]) - 1] if int(form["pageno"]) <= len(pages) else {"results": []}
        status, body = page if isinstance(page, tuple) else (200, json.dumps(page).encode())
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def searxng(settings):
    """Answers with its `pages`, each a JSON object or a status and bytes, and keeps what it was `asked`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), SearXNG) as server:
        server.pages, server.asked = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.SEARXNG_URL = f"http://127.0.0.1:{server.server_port}"
        yield server
        server.shutdown()
