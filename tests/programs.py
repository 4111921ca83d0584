"""Real processes for tests and benchmarks: Perito itself, Redis and outside tools."""

import csv
import io
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import pytest

from perito.runtime.postgres import Postgres

CHECKOUT = Path(__file__).resolve().parent.parent
DEMO = CHECKOUT / "judging" / "demo" / "fictional.jsonl"
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def require(program, name=None):
    """In CI a missing program fails its test; elsewhere the test is skipped, and says why."""
    if found := shutil.which(program):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name or program} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while True:
        with suppress(OSError):
            if result := condition():
                return result
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.05)


def fetch(url, data=None, timeout=30):
    with OPENER.open(url, data, timeout) as reply:
        return reply.read().decode()


def begin_judging(link):
    """Consents, and gives each tag's text by the name of its radio group."""
    return dict(re.findall(r'<fieldset class="tag" id="(t\d+)"[^>]*><legend>(.*?)</legend>', fetch(link, b"start=1")))


def save_rating(link, name, grade, seq=None):
    rating = {"tag": name, "grade": grade, "seq": seq or time.time_ns() // 10**6}
    return json.loads(fetch(f"{link}ratings", json.dumps({"ratings": [rating]}).encode()))


class Redis:
    """A server with nothing on disk, so a kill loses every message."""

    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen([require("redis-server"), *options], stdout=subprocess.DEVNULL)
        wait_until(lambda: socket.create_connection(("127.0.0.1", self.port)).close() or True)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()


@contextmanager
def external_postgres(folder):
    """Gives the URL of a server that the Perito under test neither starts nor stops."""
    with (server := Postgres(Path(folder))).running():
        yield f"postgres://perito@{quote(str(server.sockets), safe='')}/postgres"


class Installation:
    """One data folder. Whatever it started is stopped when the `with` block ends."""

    def __init__(self, home, **variables):
        self.home, self.port, self.processes = Path(home), free_port(), []
        self.program = [sys.executable, str(CHECKOUT / "manage.py")]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.home.with_name(self.home.name + ".log")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PERITO_", "DJANGO_"))}
        self.env = {**inherited, "PERITO_HOME": str(home), "PERITO_WORKERS": "2", **variables}

    @classmethod
    @contextmanager
    def temporary(cls):
        with tempfile.TemporaryDirectory() as folder, cls(Path(folder) / "home") as perito:
            yield perito

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self.processes):
            self.stop(process)

    def attempt(self, *arguments, stdin=""):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(command, env=self.env, cwd=self.home.parent, input=stdin, capture_output=True, text=True)

    def run(self, *arguments):
        """The command's standard output. It must succeed."""
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def python(self, code):
        """What the code prints in Django's shell, where every model is imported."""
        return self.run("shell", "-v0", "-c", code).strip()

    def rows(self, study, kind):
        return list(csv.DictReader(io.StringIO(self.run("export", study, kind))))

    def start(self, *arguments):
        with self.log.open("a") as log:
            command = [*self.program, *map(str, arguments)]
            process = subprocess.Popen(
                command, env=self.env, cwd=self.home.parent, stdout=log, stderr=log, start_new_session=True
            )
        self.processes.append(process)
        return process

    def serve(self, *arguments, command="serve"):
        process = self.start(command, "--port", self.port, *arguments)
        wait_until(lambda: process.poll() is not None or fetch(f"{self.url}/health"))
        assert process.poll() is None, self.log.read_text()
        return process

    def stop(self, process):
        if process.poll() is None:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
