import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from expertise.models.studies import Study
from tests.judged_studies import add_crowd, add_respondent, printed

PAGES = ["report/", "learning/", "learning/recommenders/", "learning/patterns/", "learning/follow-up/"]


def test_every_link_to_a_file_gives_one(study, console):
    add_crowd(study, 3)
    links = re.findall(r'href="(/studies/soil/report/[^"]+)"', console.get("/studies/soil/report/").text)
    assert {"whole.html", "ndcg.svg", "tests.csv", "pool-bias.tex"} <= {link.split("/")[-1] for link in links}
    for link in links:
        assert console.get(link).headers["Content-Disposition"].startswith('attachment; filename="soil-')
    for missing in ("report/researchers.svg", "report/ndcg.pdf", "report/nothing.csv", "learning/learners.csv"):
        assert console.get(f"/studies/soil/{missing}").status_code == 404


@pytest.mark.parametrize("address", [*PAGES, "report/whole.html", "report/researchers.csv"])
def test_only_the_studys_admins_see_it_even_while_it_is_empty(console, client, address):
    Study.objects.create(slug="other")
    assert console.get(f"/studies/soil/{address}").status_code == 200
    assert console.get(f"/studies/other/{address}").status_code == 404
    client.logout()
    assert client.get(f"/studies/soil/{address}").status_code == 302


def test_the_number_of_queries_does_not_grow_with_the_study(study, console):
    def count(address):
        console.get(f"/studies/soil/{address}")
        with CaptureQueriesContext(connection) as queries:
            console.get(f"/studies/soil/{address}")
        return len(queries)

    add_crowd(study, 2)
    few = list(map(count, PAGES))
    add_crowd(study, 10, first=2)
    assert list(map(count, PAGES)) == few


def test_the_report_in_a_browser(study, console_page, live_server, assert_accessible):
    add_crowd(study, 3)
    add_respondent(study, "odd", {"tf-title": ["soil"]}, {"soil": 4}, area="<script>alert(1)</script>")
    console_page.goto(f"{live_server.url}/studies/soil/report/")
    console_page.locator("#by-area summary").click()
    assert console_page.locator("#by-area").get_by_role("rowheader", name="<script>alert(1)</script>").is_visible()
    assert_accessible(console_page)
    with console_page.expect_download() as download:
        console_page.get_by_role("link", name="SVG : nDCG@k").click()
    assert download.value.path().read_text().startswith("<svg xmlns=")


def test_the_html_file_needs_nothing_else(study, page, tmp_path):
    add_crowd(study, 3)
    printed("evaluate", "soil", "--html", tmp_path / "report.html")
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    assert fetched == [page.url]
    assert page.locator("svg").count() == 11
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV : Researchers by area").click()
    assert download.value.path().read_text().splitlines()[-1].startswith("All,3,3,3,1.0,")
