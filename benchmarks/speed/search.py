"""Every search page and the API, over HTTP.

Queries are researchers' own tags, drawn at random. "Common" ones are words that 4% to 100% of publications have.
"""

from functools import partial
from random import Random

from benchmarks.speed.bench import Bench, Request, report, start_table
from recommenders.embeddings import fetch_model

QUERIES = 100
# The public directory allows 120 requests a minute.
PUBLIC_QUERIES = 20
COMMON_SHARES = (1, 0.5, 0.2, 0.15, 0.1, 0.08, 0.06, 0.04)


def measure(bench: Bench) -> None:
    from search.directory import Directory, listed_in
    from search.models import ExpertTag, Index, Listing

    assert fetch_model(), "The embedding model could not be fetched."
    study, client = bench.study, bench.client
    random, home, public = Random(0), f"/studies/{study.slug}/search/", f"/directory/{study.slug}/"
    people = random.choices(list(study.researchers.order_by("key").values_list("id", flat=True)), k=QUERIES)
    leading = ExpertTag.objects.filter(researcher__in=people, rank__lt=10).exclude(judgment__grade__lt=3)
    tags = random.choices([(row.tag, row.text) for row in leading.order_by("researcher", "rank")], k=QUERIES)
    shares = Index.objects.get(study=study).frequencies
    common = [min(shares, key=lambda word: abs(shares[word] - share)) for share in COMMON_SHARES]
    manuscripts = study.publications.order_by("id").values_list("abstract", flat=True)[:3000:100]
    handles = map(Directory(study).handle, listed_in(study).values_list("id", flat=True)[:PUBLIC_QUERIES])
    listings = Listing.objects.filter(study=study, admin__username="benchmark").order_by("id")
    listings.delete()

    def get(path: str, **query: str) -> Request:
        return partial(client.get, path, params=query)

    def post(path: str, **form: str) -> Request:
        return partial(client.post, path, data=form, headers={"Accept": "application/json"})

    start_table()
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
    report("API suggestions", (get(f"{public}api/suggestions", q=text[:4]) for _, text in tags[:PUBLIC_QUERIES]))
