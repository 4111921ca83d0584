"""The commands, each with the start of Python and of its workers."""

from itertools import islice

import orjson

from benchmarks.speed.bench import Bench
from benchmarks.stopwatch import stopwatch
from benchmarks.synthetic import THESIS_RESEARCHERS, make_study, write_study
from tests.expertise.replay import NOTHING_FOUND, Replay, Reply
from tests.mail_server import MailServer
from tests.programs import Installation

RESPONDING = 1288 / THESIS_RESEARCHERS
BACKUP = "backup.zip"
RESULTS, RESEARCHERS_A_LIST = 100, 500


def without_database(bench: Bench) -> None:
    file, lists = bench.file, -(-bench.researchers // RESEARCHERS_A_LIST)
    bench.command("`--help`", "--help")
    bench.command("`read`", "read", file)
    person = max(make_study(min(bench.researchers // 10 + 1, 500)), key=lambda each: len(each["publications"]))
    bench.out.write_bytes(orjson.dumps(person))
    bench.command(f"`profile`, {len(person['publications'])} publications", "profile", bench.out)
    papers = (paper for person in make_study(bench.researchers) for paper in person["publications"])
    with bench.out.open("wb") as lines:
        for _ in range(lists):
            results = [
                {"id": str(n), "title": paper["title"], "snippet": paper["abstract"][:200]}
                for n, paper in enumerate(islice(papers, RESULTS))
            ]
            lines.write(orjson.dumps({"query": "", "results": results, "relevant": ["0"], "irrelevant": ["1"]}) + b"\n")
    bench.command(f"`rerank`, lists of {RESULTS} results: {lists}", "rerank", bench.out)


def importing(bench: Bench) -> None:
    bench.command("`import`", "import", bench.slug, bench.file)


def importing_again(bench: Bench) -> None:
    bench.command("`import`, the same file again", "import", bench.slug, bench.file)


def generating(bench: Bench) -> None:
    """Afterwards the thesis's share of the researchers answer, and ask to be listed."""
    from expertise.models.studies import Study
    from judging.models.invitations import Invitation
    from judging.simulating import simulate_judgments

    bench.command("`generate`", "generate", bench.slug)
    simulate_judgments(bench.study, 2 / 3 if bench.slug == "demo" else RESPONDING)
    Invitation.objects.filter(researcher__study=bench.study, consent__isnull=False).update(listed=True)
    Study.objects.filter(slug=bench.slug).update(public_directory=True)


def exporting(bench: Bench) -> None:
    for kind in ("judgments", "qrels", "runs", "tags", "profiles", "features", "bundle", "researchers"):
        bench.command(f"`export {kind}`", "export", bench.slug, kind, "-o", bench.out)


def evaluating(bench: Bench) -> None:
    bench.command("`evaluate`", "evaluate", bench.slug, "--json")


def indexing(bench: Bench, name: str = "Building the search index") -> None:
    """The workers of `serve` do this in their spare time. It has no command."""
    from search.index.sweeping import update_index

    with stopwatch(name):
        update_index(bench.study)


def learning(bench: Bench) -> None:
    bench.command("`learn`", "learn", bench.slug)


def backing_up(bench: Bench) -> None:
    bench.command("`backup`", "backup", bench.perito.home / BACKUP)


def restoring(bench: Bench) -> None:
    with Installation.temporary() as elsewhere, stopwatch("`restore`, to a new folder"):
        elsewhere.run("restore", bench.perito.home / BACKUP)


def inviting(bench: Bench) -> None:
    """To a local server, with the limits on sending lifted."""
    limits = dict.fromkeys(["PERITO_EMAILS_PER_MINUTE", "PERITO_EMAILS_PER_DAY"], "1000000")
    with MailServer() as smtp:
        bench.command("`invite`", "invite", bench.slug, "--yes", PERITO_EMAIL_URL=smtp.url, **limits)
        print(f"| of which mails: {len(smtp.received):,} | | |")


def adding_ten(bench: Bench) -> None:
    write_study(more := bench.perito.home / "more.jsonl.gz", 10, first=bench.researchers)
    bench.command("`import`, ten more researchers", "import", bench.slug, more)
    bench.command("`generate`, after those ten", "generate", bench.slug)
    indexing(bench, "Updating the search index after that")


def enriching(bench: Bench) -> None:
    """From a local stand-in that knows no paper and allows 100 requests a second. The real services allow 1 to 10."""
    with Replay() as services:
        for path, body in NOTHING_FOUND.items():
            services.on(path, Reply(body, headers={"x-rate-limit-limit": 100}))
        urls = {f"PERITO_{name}": url for name, url in services.urls.items()}
        bench.command("`enrich`", "enrich", bench.slug, **urls)
        print(f"| of which requests: {len(services.requests):,} | | |")
        services.shutdown()
