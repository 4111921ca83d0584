import io

import pytest
from django.core.management import call_command
from django.utils import timezone

from expertise.enriching.starting import start_roster
from expertise.errors import Refusal
from expertise.models.installation import Use
from expertise.models.jobs import Step
from expertise.models.studies import Study
from tests.expertise.replay import Reply, openalex_page

ANA, BIA = "0000-0002-1825-0097", "0000-0001-5109-3700"
TITLE = "Mapping soil carbon from orbit"
AT_ORCID = {"group": [{"work-summary": [{"put-code": 1, "title": {"title": {"value": TITLE}}}]}]}


def fetch(*options, study="soil"):
    call_command("fetch", study, *options, stdout=(output := io.StringIO()))
    return output.getvalue().splitlines()


def author(number):
    return {"id": f"https://openalex.org/A{number}", "display_name": f"Author {'x' * number}", "orcid": None}


def test_a_list_of_orcid_ids_becomes_named_researchers_with_merged_works(study, replay, load, papers):
    load(ids=f"orcid\n{ANA}\n")
    replay.on(f"/orcid/{ANA}/works", AT_ORCID)
    replay.on(f"/orcid/{ANA}/person", {"name": {"given-names": {"value": "Ana"}, "family-name": {"value": "Prado"}}})
    replay.on("/openalex/works", openalex_page({"title": TITLE, "publication_year": 2020}, {"title": None}))
    assert fetch()[0] == "Researchers: 0 added, 1 updated, 0 unchanged."
    assert papers("year") == {"Ana Prado": [2020]}
    with pytest.raises(Refusal, match="fetched already"):
        fetch()
    assert fetch("--again")[1] == "Publications: 0 added, 0 updated, 2 unchanged."


def test_a_spent_quota_imports_what_came_and_the_next_fetch_asks_only_for_the_rest(replay, load, papers):
    load(staff=f"name,orcid\nAna,{ANA}\nBia,{BIA}\n")
    replay.on(f"/orcid/{ANA}/works", AT_ORCID)
    replay.on(f"/orcid/{BIA}/works", Reply(status=429, headers={"Retry-After": 3600}), AT_ORCID)
    with pytest.raises(Refusal, match="Not everything could be fetched"):
        fetch("--service", "orcid")
    assert papers() == {"Ana": [TITLE], "Bia": []}
    Use.objects.all().delete()
    replay.requests.clear()
    fetch("--service", "orcid")
    assert papers()["Bia"] == [TITLE] and not replay.asked(f"/orcid/{ANA}")


def test_an_unknown_orcid_id_is_reported(replay, load, capsys):
    load(staff=f"name,orcid\nAna,{ANA}\n")
    fetch("--service", "orcid")
    assert f"Skipped ORCID {ANA}: ORCID has no public record with this iD." in capsys.readouterr().err


def test_an_institutions_authors_become_a_roster(replay):
    replay.on(
        "/openalex/authors", openalex_page(author(1), cursor="b"), openalex_page(author(2), cursor="c"), openalex_page()
    )
    assert fetch("--ror", "https://ror.org/0176yjw32", study="new") == ["Researchers: 2 added, 0 updated, 0 unchanged."]
    assert replay.requests[0].params["filter"] == "last_known_institutions.ror:0176yjw32,works_count:>4"
    assert sorted(Study.objects.get(slug="new").researchers.values_list("openalex_id", flat=True)) == ["A1", "A2"]


def test_a_roster_goes_on_from_its_last_page_and_waits_for_confirmation(study, replay, run_jobs):
    spent = Reply(status=429, headers={"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 7200})
    replay.on("/openalex/authors", openalex_page(author(1), cursor="b"), spent, openalex_page(author(2)))
    start_roster(study, "admin", "0176yjw32")
    run_jobs()
    Use.objects.all().delete()
    Step.objects.update(not_before=timezone.now())
    run_jobs()
    assert [request.params["cursor"] for request in replay.requests] == ["*", "b", "b"]
    assert study.imports.get().summary.startswith("Researchers: 2 added") and not study.researchers.exists()


def test_a_wrong_ror_id_creates_no_study(db):
    with pytest.raises(Refusal, match="is not a ROR id"):
        fetch("--ror", "ufmg", study="new")
    assert not Study.objects.exists()
