"""Times every feature through its commands, pages and API, with YAKE and Potato in the same run.

    python -m benchmarks.speed [PART...]

The parts are yake, potato, demo, thesis and tenfold; all of them by default. Each peer gets a venv in the cache.
"""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any

import httpx

from benchmarks import search_speed
from benchmarks.installing import own_installation
from benchmarks.profile_sets import DATA
from benchmarks.search_speed import report, signed_in
from benchmarks.stopwatch import stopwatch
from benchmarks.synthetic import THESIS_RESEARCHERS, write_study
from recommenders.cache import cache_folder
from tests.mail_server import MailServer
from tests.programs import DEMO, Installation, begin_judging, fetch

SIZES = {"demo": 12, "thesis": THESIS_RESEARCHERS, "tenfold": 10 * THESIS_RESEARCHERS}
RESPONDING = 1288 / THESIS_RESEARCHERS
PAGES = [
    *("", "researchers/", "researchers/?q=ba", "researchers/?status=unfinished", "researchers/?page=100"),
    *("mail/", "responses/", "exports/", "settings/", "import/", "enrich/", "report/", "learning/"),
]
YAKE = """
import json, sys, time, yake
texts, extractor = json.load(sys.stdin), yake.KeywordExtractor(lan="en", n=3, top=50)
start = time.process_time()
for text in texts:
    extractor.extract_keywords(text)
print(time.process_time() - start)
"""


def peer(package: str, program: str) -> Path:
    venv = cache_folder("peers") / package
    if not (venv / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", package], check=True)
        (venv / "installed").touch()
    return venv / "bin" / program


def against_yake(perito: Installation) -> None:
    """YAKE reads each researcher's text as one document, and is credited with both cores and no start-up."""
    yake, file = peer("yake", "python"), DATA / "profiles/apella.jsonl.gz"
    with gzip.open(file) as lines:
        careers = [json.loads(line)["publications"] for line in lines]
    texts = [". ".join(f"{paper['title']}. {paper.get('abstract') or ''}" for paper in papers) for papers in careers]
    print("\n## YAKE\n\n| Work | Seconds | MB |\n|---|---|---|")
    times = []
    for turn in range(3):
        perito.run("import", slug := f"apella-{turn}", file)
        with stopwatch("`generate` on apella") as reading:
            perito.run("generate", slug)
        times.append(reading.seconds)
    seconds = float(
        subprocess.run([yake, "-c", YAKE], input=json.dumps(texts), text=True, stdout=subprocess.PIPE).stdout
    )
    print(f"\nYAKE: {sum(len(text.split()) for text in texts):,} words in {seconds:.1f} CPU-seconds.")
    print(f"Perito: {seconds / 2 / median(times):.1f} times YAKE on two cores.")


def against_potato(perito: Installation) -> None:
    """The search index is built first, so that no worker competes with either side."""
    potato = peer("potato-annotation", "potato")
    perito.run("import", "vis", DATA / "profiles/vis.jsonl.gz")
    perito.run("generate", "vis")
    perito.python("from search.index.sweeping import update_index; update_index(Study.objects.get())")
    perito.serve()
    (links := perito.home / "links.csv").write_text(perito.run("export", "vis", "links"))
    subprocess.run([sys.executable, DATA.parent / "bin" / "bench_saves.py", links, potato], check=True)


def time_commands(perito: Installation, slug: str, researchers: int) -> Any:
    # Django's models can be imported only once the data folder is known.
    from expertise.models.studies import Study
    from judging.models.invitations import Invitation
    from judging.simulating import simulate_judgments
    from search.index.sweeping import update_index

    def command(*arguments: object, note: str = "") -> None:
        shown = " ".join(str(each) for each in arguments if not isinstance(each, Path) and each not in (slug, "-o"))
        with stopwatch(f"`{shown}`{note}"):
            perito.run(*arguments)

    file, more, out = (perito.home / name for name in ("study.jsonl.gz", "more.jsonl.gz", "out"))
    write_study(more, 10, first=researchers)
    if slug == "demo":
        file = DEMO
    else:
        write_study(file, researchers)
    print("| Work | Seconds | MB |\n|---|---|---|")
    command("import", slug, file)
    command("generate", slug)
    simulate_judgments(study := Study.objects.get(slug=slug), 2 / 3 if slug == "demo" else RESPONDING)
    for kind in ("judgments", "qrels", "runs", "tags", "profiles", "features", "bundle"):
        command("export", slug, kind, "-o", out)
    command("evaluate", slug, "--json")
    Invitation.objects.filter(researcher__study=study, consent__isnull=False).update(listed=True)
    Study.objects.filter(id=study.id).update(public_directory=True)
    with stopwatch("Building the search index"):
        update_index(study)
    if slug != "tenfold":
        command("learn", slug)
        command("import", slug, file, note=", the same file again")
        command("backup", out)
        with MailServer() as smtp:
            limits = dict.fromkeys(["PERITO_EMAILS_PER_MINUTE", "PERITO_EMAILS_PER_DAY"], "1000000")
            plain, perito.env = perito.env, perito.env | limits | {"PERITO_EMAIL_URL": smtp.url}
            command("invite", slug, "--yes")
            perito.env = plain
        command("import", slug, more, note=", ten more researchers")
        command("generate", slug, note=", after those ten")
        update_index(study)
    command("--help")
    with stopwatch("`serve`, to the first page"):
        perito.serve()
        fetch(f"{perito.url}/sign-in/")
    return Study.objects.get(id=study.id)


def time_pages(perito: Installation, client: httpx.Client, study: Any) -> None:
    from judging.models.invitations import Invitation

    home = f"/studies/{study.slug}/"
    invitations = list(Invitation.objects.filter(researcher__study=study, consent__isnull=False).order_by("id")[:200])
    people = [f"{home}researchers/{each.researcher_id}/" for each in invitations[:20]]
    perito.run("evaluate", study.slug)

    def get(*paths: str, times: int = 1) -> list[Callable[[], httpx.Response]]:
        client.get(paths[0])
        return [partial(client.get, path) for path in paths] * times

    print("\n| Page | Requests | Median, ms | p95 | Slowest |\n|---|---|---|---|---|")
    report("Judging page", get(*(each.path for each in invitations), times=200 // len(invitations)))
    report("Their profile", get(*(f"{each.path}profile/" for each in invitations[:20])))
    for page in PAGES:
        report(f"Console: /{page}", get(home + page, times=20))
    report("Console: a researcher", get(*people))
    report("Console: a profile over time", get(*(f"{path}profile/" for path in people)))
    for kind in ("judgments", "qrels"):
        report(f"Download: {kind}", [partial(client.post, f"{home}exports/", data={"kind": kind})] * 3)
    print()
    search_speed.measure(client, study)
    if study.slug == "thesis":  # Last, because the workers then index the new studies.
        time_saves_under_load(perito, perito.url + invitations[0].path)


def time_saves_under_load(perito: Installation, link: str) -> None:
    """Ten saves a second, while one study is generated and another of the thesis's size is imported."""
    perito.run("import", "busy", DATA / "profiles" / "ntu.jsonl.gz")
    names, grades = cycle(begin_judging(link)), cycle([1, 2, 3, 4, 2, 1, 3])
    jobs = [perito.start("generate", "busy"), perito.start("import", "second", perito.home / "study.jsonl.gz")]

    def saves() -> Iterator[Callable[[], httpx.Response]]:
        with httpx.Client(trust_env=False) as client:
            while all(job.poll() is None for job in jobs):
                rating = {"tag": next(names), "grade": next(grades), "seq": time.time_ns() // 10**6}
                yield partial(client.post, f"{link}ratings", json={"ratings": [rating]})
                time.sleep(0.1)

    report("Saves during a generation and an import", saves())
    assert [job.wait() for job in jobs] == [0, 0]


PEERS = {"yake": against_yake, "potato": against_potato}


def run_part(part: str) -> None:
    if part in PEERS:
        with tempfile.TemporaryDirectory() as folder, Installation(Path(folder) / "home") as perito:
            return PEERS[part](perito)
    print(f"\n## {part.capitalize()}: {SIZES[part]:,} researchers\n")
    with own_installation(None) as perito:
        study = time_commands(perito, part, SIZES[part])
        with signed_in(perito.url) as client:
            time_pages(perito, client, study)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", default=[*PEERS, *SIZES])
    parts = parser.parse_args().parts
    if len(parts) == 1:
        run_part(parts[0])
    else:  # A process can join only one data folder.
        for each in parts:
            subprocess.run([sys.executable, "-m", "benchmarks.speed", each], check=True)
