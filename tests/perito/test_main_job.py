"""Publications in, qrels out: through the command, with real Postgres, workers, SMTP and Chromium."""

import gzip
import json
import re
import subprocess
from itertools import cycle

import pytest
from playwright.sync_api import expect

from tests.invitees import grades_in
from tests.mail_server import MailServer
from tests.programs import DEMO, fetch, require, wait_until


@pytest.fixture(params=["demo", "vis", "lattes"])
def people(request):
    if request.param == "demo":
        return DEMO
    return request.getfixturevalue("shared_data") / "profiles" / f"{request.param}.jsonl.gz"


def rate_by_keys(page, tags, grades):
    clicked = dict(zip(tags, grades, strict=False))
    page.keyboard.type("".join(map(str, clicked.values())))
    return clicked


def begin(page, link):
    page.goto(link)
    page.click("[name=start]")
    page.wait_for_selector(".tag:focus")
    return page.locator(".tag legend").all_text_contents()


def test_the_whole_job(installation, people, page, tmp_path):
    with gzip.open(people) if people.suffix == ".gz" else people.open() as lines:
        person = max(map(json.loads, lines), key=lambda each: len(each["publications"]))
    installation.run("import", "study", people)
    installation.run("generate", "study")
    installation.serve()
    with MailServer() as smtp:
        installation.env |= {"PERITO_EMAIL_URL": smtp.url, "PERITO_EMAILS_PER_MINUTE": "1000"}
        installation.run("invite", "study", "--yes")
    everyone = installation.rows("study", "researchers")
    assert all(row["status"] == "invited" or row["reason"] for row in everyone)
    assert smtp.counts == {row["email"]: 1 for row in everyone if row["status"] == "invited"}

    link = smtp.link_for(person["email"])
    clicked = rate_by_keys(page, begin(page, link), cycle([4, 2, 3, 1, 4]))
    page.click("[name=finish]")
    page.wait_for_url("**/profile/")
    assert len(clicked) == 60
    assert grades_in(installation.run("export", "study", "judgments")) == clicked

    qrels, run = tmp_path / "qrels", tmp_path / "run"
    installation.run("export", "study", "qrels", "-o", qrels)
    installation.run("export", "study", "runs", "--recommender", "tf-title", "-o", run)
    measured = subprocess.check_output([require("trec_eval"), "-c", "-m", "ndcg_cut.10", qrels, run], text=True)
    ours = json.loads(installation.run("evaluate", "study", "--json"))
    assert (ours["respondents"], f"{ours['recommenders']['tf-title']['nDCG@10']:.4f}") == (1, measured.split()[-1])
    named = {line.split("\t")[0] for line in installation.run("export", "study", "tags").splitlines()}
    assert {line.split()[2] for line in (qrels.read_text() + run.read_text()).splitlines()} <= named
    assert link.split("/")[-2] not in installation.log.read_text()


def test_the_demo_page_is_light_and_outlasts_a_restart(installation, page):
    server = installation.serve("--demo")
    link = wait_until(lambda: re.search(r"fictional:\s+(http\S+)", installation.log.read_text()))[1]
    assert "fictional" in fetch(link, b"start=1")

    requests = []
    page.on("requestfinished", lambda request: request.url.endswith(".svg") or requests.append(request))
    page.goto(link, wait_until="networkidle")
    sizes = [sum(request.sizes()[part] for part in ("responseHeadersSize", "responseBodySize")) for request in requests]
    # A browser fetches the icon apart from the page.
    sizes.append(len(fetch(installation.url + page.locator("[rel=icon]").get_attribute("href"))) + 600)
    assert (len(sizes) <= 4, sum(sizes) <= 25_000) == (True, True), sizes

    tags = page.locator(".tag legend").all_text_contents()
    clicked = rate_by_keys(page, tags[:20], cycle([4, 1]))
    page.context.set_offline(True)
    clicked |= rate_by_keys(page, tags[20:30], cycle([2]))
    page.context.set_offline(False)
    expect(page.locator("#status")).to_have_text("Saved", timeout=30_000)
    installation.stop(server)
    clicked |= rate_by_keys(page, tags[30:], cycle([3, 4]))
    expect(page.locator("#status")).to_contain_text("Not sent yet", timeout=30_000)
    page.click("[name=finish]")
    installation.serve("--demo")
    page.wait_for_url("**/profile/", timeout=60_000)
    assert grades_in(installation.run("export", "demo", "judgments", "--researcher", "demo-01")) == clicked
    assert len(clicked) == 60

    installation.run("evaluate", "demo")
    installation.python("from judging.deleting import delete_study; delete_study(Study.objects.get(), 'test')")
    assert (
        installation.python("print(Study.objects.count(), Researcher.objects.count(), Job.objects.count())") == "0 0 0"
    )
