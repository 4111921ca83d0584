"""Times every search page over HTTP, on a synthetic study with a quarter of its people graded and listed.

    python -m benchmarks.search_speed [--researchers 5355] [--home FOLDER]

Queries are researchers' own tags, drawn at random. "Common" ones are words that 4% to 100% of publications have.
"""

import argparse
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import httpx
import numpy as np

from benchmarks.installing import own_installation
from benchmarks.synthetic import THESIS_RESEARCHERS, write_study
from recommenders.embeddings import fetch_model
from tests.programs import Installation

QUERIES = 100
# The public directory allows 120 requests a minute.
PUBLIC_QUERIES = 20
COMMON_SHARES = (1, 0.5, 0.2, 0.15, 0.1, 0.08, 0.06, 0.04)


def prepare(perito: Installation, slug: str, researchers: int) -> Any:
    # Django's models can be imported only once the data folder is known.
    from expertise.models.studies import Study
    from judging.models.invitations import Invitation
    from judging.simulating import simulate_judgments
    from search.index.sweeping import update_index

    if not Study.objects.filter(slug=slug, public_directory=True).exists():
        write_study(file := perito.home / "study.jsonl.gz", researchers)
        perito.run("import", slug, file)
        perito.run("generate", slug)
        simulate_judgments(Study.objects.get(slug=slug))
        Invitation.objects.filter(researcher__study__slug=slug, consent__isnull=False).update(listed=True)
        Study.objects.filter(slug=slug).update(public_directory=True)
    start = time.perf_counter()
    if update_index(study := Study.objects.get(slug=slug)):
        print(f"Indexing took {time.perf_counter() - start:.1f} s.\n")
    return study


def signed_in(url: str) -> httpx.Client:
    from django.contrib.auth.models import User
    from django.test import Client

    admin, _ = User.objects.get_or_create(username="benchmark", is_superuser=True)
    (session := Client()).force_login(admin, backend="django.contrib.auth.backends.ModelBackend")
    cookies = {"sessionid": session.cookies["sessionid"].value, "csrftoken": (token := "0" * 32)}
    return httpx.Client(base_url=url, cookies=cookies, headers={"X-CSRFToken": token}, trust_env=False, timeout=60)


def report(name: str, requests: Iterable[Callable[[], httpx.Response]]) -> None:
    times = []
    for request in requests:
        start = time.perf_counter()
        request().raise_for_status()
        times.append(1000 * (time.perf_counter() - start))
    print(f"| {name} | {len(times)} |", " | ".join(f"{t:.0f}" for t in np.percentile(times, [50, 95, 100])), "|")


def measure(client: httpx.Client, study: Any) -> None:
    from search.directory import Directory, listed_in
    from search.models import ExpertTag, Index, Listing

    random, home, public = Random(0), f"/studies/{study.slug}/search/", f"/directory/{study.slug}/"
    people = random.choices(list(study.researchers.order_by("key").values_list("id", flat=True)), k=QUERIES)
    leading = ExpertTag.objects.filter(researcher__in=people, rank__lt=10).order_by("researcher", "rank")
    tags = random.choices([(row.tag, row.text) for row in leading], k=QUERIES)
    shares = Index.objects.get(study=study).frequencies
    common = [min(shares, key=lambda word: abs(shares[word] - share)) for share in COMMON_SHARES]
    manuscripts = study.publications.order_by("id").values_list("abstract", flat=True)[:3000:100]
    handles = map(Directory(study).handle, listed_in(study).values_list("id", flat=True)[:PUBLIC_QUERIES])
    listings = Listing.objects.filter(study=study, admin__username="benchmark").order_by("id")
    listings.delete()

    def get(path: str, **query: str) -> Callable[[], httpx.Response]:
        return partial(client.get, path, params=query)

    def post(path: str, **form: str) -> Callable[[], httpx.Response]:
        return partial(client.post, path, data=form, headers={"Accept": "application/json"})

    print("| Page | Requests | Median, ms | p95 | Slowest |\n|---|---|---|---|---|")
    for source in ("researchers", "publications"):
        report(f"Search {source}", (get(home, q=text, source=source) for _, text in tags))
        report(f"Search {source}, common words", (get(home, q=word, source=source) for word in common))
    lists = [each for each in listings if len(each.order) == 100]
    lists = random.sample(lists, min(20, len(lists)))
    for name, place in (("First reordering of 100 results", 0), ("Later reordering", 3)):
        report(name, (post(f"{home}lists/{each.id}/", mark=f"yes {each.order[place]}") for each in lists))
    report("Suggestions", (get(f"{home}suggestions", q=text[:4]) for _, text in tags))
    report("Tag", (get(f"{home}tags/{tag}/") for tag, _ in tags))
    report("Similar researchers", (get(f"{home}researchers/{person}/") for person in people))
    report("Reviewers", (post(f"{home}reviewers/", manuscript=text) for text in manuscripts))
    report("Public search", (get(public, q=text) for _, text in tags[:PUBLIC_QUERIES]))
    report("Public person", (get(f"{public}people/{handle}/") for handle in handles))
    report("Public tags", [get(f"{public}tags/")] * PUBLIC_QUERIES)
    report("API search", (get(f"{public}api/researchers", q=text) for _, text in tags[:PUBLIC_QUERIES]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--researchers", type=int, default=THESIS_RESEARCHERS)
    parser.add_argument("--home", type=Path, help="a data folder to keep the study in, which makes repeats quick")
    arguments = parser.parse_args()
    if not fetch_model():
        raise SystemExit("The embedding model could not be fetched.")
    with own_installation(arguments.home) as installation:
        prepared = prepare(installation, f"synthetic-{arguments.researchers}", arguments.researchers)
        installation.serve(command="web")
        with signed_in(installation.url) as http:
            measure(http, prepared)
