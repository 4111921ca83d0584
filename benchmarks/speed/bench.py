"""One study of a given size, and the means to time commands and requests on it.

Django's models can be imported only once the data folder is known, so the trials import them as they run.
"""

import subprocess
import time
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import httpx
import numpy as np

from benchmarks.stopwatch import stopwatch
from benchmarks.synthetic import THESIS_RESEARCHERS, write_study
from tests.programs import DEMO, Installation, fetch

SIZES = {"demo": 12, "thesis": THESIS_RESEARCHERS, "tenfold": 10 * THESIS_RESEARCHERS}

Request = Callable[[], httpx.Response]


class Bench:
    def __init__(self, perito: Installation, slug: str) -> None:
        self.perito, self.slug, self.researchers = perito, slug, SIZES[slug]
        self.home, self.out = f"/studies/{slug}/", perito.home / "out"

    @property
    def study(self) -> Any:
        from expertise.models.studies import Study

        return Study.objects.get(slug=self.slug)

    @cached_property
    def file(self) -> Path:
        file = DEMO if self.slug == "demo" else self.perito.home / "study.jsonl.gz"
        if not file.exists():
            write_study(draft := file.with_name("draft"), self.researchers)
            draft.rename(file)
        return file

    def command(self, name: str, *arguments: object, **variables: str) -> None:
        """Standard output is thrown away, since it may be larger than memory."""
        command, env = [*self.perito.program, *map(str, arguments)], self.perito.env | variables
        with stopwatch(name):
            done = subprocess.run(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        assert done.returncode == 0, done.stderr

    @cached_property
    def client(self) -> httpx.Client:
        """Does what the workers would otherwise be busy with, starts `serve`, and signs in."""
        from django.contrib.auth.models import User
        from django.test import Client

        from expertise.coverage import recount_changed
        from search.index.sweeping import update_index

        recount_changed()
        update_index(self.study)
        self.perito.run("evaluate", self.slug)
        with stopwatch("`serve`, to the first page"):
            self.perito.serve()
            fetch(f"{self.perito.url}/sign-in/")
        time.sleep(3)  # The workers are still starting.
        admin, _ = User.objects.get_or_create(username="benchmark", is_superuser=True)
        (session := Client()).force_login(admin, backend="django.contrib.auth.backends.ModelBackend")
        cookies = {"sessionid": session.cookies["sessionid"].value, "csrftoken": (token := "0" * 32)}
        headers = {"X-CSRFToken": token}
        return httpx.Client(base_url=self.perito.url, cookies=cookies, headers=headers, trust_env=False, timeout=3600)


def start_table() -> None:
    print("\n| Page | Requests | Median, ms | p95 | Slowest |\n|---|---|---|---|---|")


def report(name: str, requests: Iterable[Request]) -> None:
    """Nothing is warmed up, so the slowest is usually a process's first view."""
    times = []
    for request in requests:
        start = time.perf_counter()
        request().raise_for_status()
        times.append(1000 * (time.perf_counter() - start))
    figures = " | ".join(f"{t:.0f}" for t in np.percentile(times or [np.nan], [50, 95, 100]))
    print(f"| {name} | {len(times)} | {figures} |", flush=True)
