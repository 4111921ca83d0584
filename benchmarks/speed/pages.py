"""The researchers' pages and the console, over HTTP."""

from functools import partial
from itertools import cycle, islice

from benchmarks.speed.bench import Bench, Request, report, start_table

VIEWS = 40
PAGES = [
    *("", "researchers/", "researchers/?q=ba", "researchers/?status=unfinished", "researchers/?page=100"),
    *("mail/", "responses/", "exports/", "import/", "enrich/", "enrich/little-text/", "report/", "learning/"),
    *("learning/recommenders/", "settings/", "settings/log/", "settings/delete/"),
]


def measure(bench: Bench) -> None:
    from judging.models.invitations import Invitation

    client, home = bench.client, bench.home
    respondents = Invitation.objects.filter(researcher__study=bench.study, consent__isnull=False).order_by("id")[:200]
    links = [each.path for each in respondents]
    people = [f"{home}researchers/{each.researcher_id}/" for each in respondents]

    def get(paths: list[str], end: str = "", views: int = VIEWS) -> list[Request]:
        return [partial(client.get, path + end) for path in islice(cycle(paths), views)]

    start_table()
    report("Judging page", get(links, views=200))
    report("Their profile", get(links, "profile/"))
    report("Their data", get(links, "data.json"))
    report("Console: all studies", get(["/"]))
    for page in PAGES:
        report(f"Console: /{page}", get([home], page))
    report("Console: a researcher", get(people))
    report("Console: their preview", get(people, "preview/"))
    report("Console: their profile over time", get(people, "profile/"))
    report("Console: who would be reminded", [partial(client.post, f"{home}mail/send/", data={"kind": "reminder"})] * 5)
    for kind in ("judgments", "qrels"):
        report(f"Download: {kind}", [partial(client.post, f"{home}exports/", data={"kind": kind})] * 3)
