"""A local HTTP server that stands in for all four services."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

SERVICES = ("CROSSREF", "OPENALEX", "ORCID", "EUROPEPMC")


@dataclass
class Reply:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


@dataclass
class Request:
    path: str
    params: dict
    headers: dict
    at: float


NOTHING_FOUND = {
    "/crossref/works": {"message-type": "work-list", "message": {"items": []}},
    "/openalex/works": {"meta": {"count": 0, "next_cursor": None}, "results": []},
    "/europepmc/search": {"hitCount": 0, "resultList": {"result": []}},
}


class Replay(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies = {path: [body] for path, body in NOTHING_FOUND.items()}
        self.requests = []
        self.urls = {f"{name}_URL": f"http://127.0.0.1:{self.server_port}/{name.lower()}" for name in SERVICES}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def on(self, path, *replies):
        """They are given in turn, and the last for ever. Each is a Reply, a body, or a function of the parameters."""
        self.replies[path] = list(replies)

    def asked(self, path):
        return [request for request in self.requests if request.path.startswith(path)]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        request = Request(unquote(url.path), dict(parse_qsl(url.query)), dict(self.headers), time.monotonic())
        self.server.requests.append(request)
        replies = self.server.replies.get(request.path, [Reply(b"Resource not found.", 404)])
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply(request.params) if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        time.sleep(reply.delay)
        with suppress(OSError):
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(body), **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def crossref_work(title, doi, year=2020, family="Prado", **more):
    return {"title": [title], "DOI": doi, "issued": {"date-parts": [[year]]}, "author": [{"family": family}], **more}


def crossref_hits(*works):
    return {"message-type": "work-list", "message": {"items": list(works)}}


def openalex_page(*results, cursor=None, count=None):
    return {"meta": {"count": count or len(results), "next_cursor": cursor}, "results": list(results)}
