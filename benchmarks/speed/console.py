"""Long work while `serve` runs: what it does to saves, and how long the console takes over it."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle

import httpx

from benchmarks.profile_sets import DATA
from benchmarks.speed.bench import Bench, Request, report, start_table
from benchmarks.stopwatch import stopwatch
from tests.programs import begin_judging


def saving_under_load(bench: Bench) -> None:
    """Ten saves a second, while `ntu` is generated and a copy of this study is imported."""
    from judging.models.invitations import Invitation

    perito, client = bench.perito, bench.client
    link = perito.url + Invitation.objects.filter(researcher__study=bench.study, consent__isnull=False)[0].path
    perito.run("import", "busy", DATA / "profiles" / "ntu.jsonl.gz")
    names, grades = cycle(begin_judging(link)), cycle([1, 2, 3, 4, 2, 1, 3])
    jobs = [perito.start("generate", "busy"), perito.start("import", "copy", bench.file)]

    def saves() -> Iterator[Request]:
        while all(job.poll() is None for job in jobs):
            rating = {"tag": next(names), "grade": next(grades), "seq": time.time_ns() // 10**6}
            yield partial(client.post, f"{link}ratings", json={"ratings": [rating]})
            time.sleep(0.1)

    start_table()
    report("Saves during a generation and an import", saves())
    assert jobs[0].wait() == 0
    assert jobs[1].poll() in (None, 0)
    perito.stop(jobs[1])


def uploading(bench: Bench) -> None:
    """A new study from the same file. Then the first study, with all that it holds, is deleted."""
    client = bench.client

    def wait_for(reply: httpx.Response) -> str:
        """Watches a job's page until it leads on."""
        while not (seen := client.get(reply.headers["Location"])).is_redirect:
            seen.raise_for_status()
            time.sleep(0.2)
        return seen.headers["Location"]

    print("\n| In the console | Seconds | MB |\n|---|---|---|")
    home = client.post("/", data={"title": "Uploaded"}).headers["Location"]
    with bench.file.open("rb") as file, stopwatch("Uploading the file, to its preview"):
        preview = wait_for(client.post(f"{home}import/upload/", files={"files": file}))
    with stopwatch("Confirming it"):
        wait_for(client.post(preview, data={"confirm": "1"}))
    with stopwatch("The new study's first page"):
        client.get(home).raise_for_status()
    link = bench.study.researchers.filter(invitation__consent__isnull=False)[0].invitation.path
    with stopwatch("A respondent withdraws"):
        client.post(f"{link}withdraw/", data={"withdraw": "1"}).raise_for_status()
    with stopwatch("Deleting the study"):
        assert client.post(f"{bench.home}settings/delete/", data={"typed": bench.slug, "what": "study"}).is_redirect
