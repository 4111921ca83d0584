import io
from itertools import pairwise

import pytest
from django.core.management import call_command
from django.utils import timezone

from expertise.enriching.filling import settle_suggestions
from expertise.enriching.starting import start_enrichment
from expertise.errors import Refusal
from expertise.models.enrichment import Suggestion
from expertise.models.installation import Use
from expertise.models.jobs import Step
from tests.expertise.replay import Reply, crossref_hits, crossref_work, openalex_page

TITLE, DOI = "Mapping soil carbon from orbit", "10.5555/a"
SPENT = Reply(b"{}", 429, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 7200})
AT_OPENALEX = openalex_page(
    {"title": TITLE, "doi": f"https://doi.org/{DOI}", "abstract_inverted_index": {"Soil.": [0]}}
)
AT_EUROPE_PMC = {
    "resultList": {
        "result": [{"title": TITLE, "doi": DOI, "abstractText": "Theirs.", "keywordList": {"keyword": ["Soil"]}}]
    }
}


def person(name="Ana Prado", **paper):
    return {"name": name, "publications": [{"title": TITLE, "year": 2020, **paper}]}


def enrich(*options):
    call_command("enrich", "soil", *options, stdout=(output := io.StringIO()))
    return output.getvalue().strip()


def test_importing_calls_no_service(replay, load, run_jobs):
    load(file=[person()])
    run_jobs()
    assert replay.requests == []


def test_a_doi_is_found_and_leads_to_the_abstract_and_keywords(study, replay, load):
    load(file=[person()])
    replay.on("/crossref/works", crossref_hits(crossref_work(TITLE, DOI, publisher="Example Press")))
    replay.on("/europepmc/search", AT_EUROPE_PMC)
    assert enrich() == "Added 1 DOIs, 1 abstracts, 1 sets of keywords."
    paper = study.publications.get()
    assert (paper.doi, paper.abstract, paper.publisher) == (DOI, "Theirs.", "Example Press")
    assert paper.origins == {"doi": "Crossref", "publisher": "Crossref", "abstract": "Europe PMC"}
    assert paper.authorships.values_list("keywords", "keywords_origin").get() == (["Soil"], "Europe PMC")


def test_nothing_that_the_admin_gave_is_overwritten(study, replay, load):
    load(file=[person(doi=DOI, abstract="Ours.", keywords=["ours"]), person("João Lima")])
    replay.on("/europepmc/search", AT_EUROPE_PMC)
    enrich()
    assert study.publications.values_list("abstract", "origins").get() == ("Ours.", {})
    assert dict(study.researchers.values_list("name", "authorships__keywords")) == {
        "Ana Prado": ["ours"],
        "João Lima": ["Soil"],
    }


def test_what_was_found_survives_a_correction_and_gives_way_to_the_admins_own(study, replay, load):
    load(file=[person(doi=DOI)])
    replay.on("/europepmc/search", AT_EUROPE_PMC)
    enrich()
    load(file=[person(doi=DOI, venue="Soil Letters")])
    assert study.publications.values_list("abstract", "authorships__keywords").get() == ("Theirs.", ["Soil"])
    load(file=[person(doi=DOI, abstract="Ours.", keywords=["ours"])])
    assert study.publications.values_list("abstract", "origins", "authorships__keywords").get() == (
        "Ours.",
        {},
        ["ours"],
    )


def test_nothing_is_asked_twice(replay, load):
    load(file=[person(title="A paper that nobody knows"), person("João Lima", doi=DOI)])
    enrich()
    assert len(replay.requests) == 4
    assert enrich() == "Added 0 DOIs, 0 abstracts, 0 sets of keywords." and len(replay.requests) == 4


def test_a_found_doi_joins_two_records_of_one_paper(study, replay, load):
    load(file=[person(keywords=["mine"]), person("João Lima", year=2021, doi=DOI)], more=[person(year=2021, doi=DOI)])
    replay.on("/crossref/works", crossref_hits(crossref_work(TITLE, DOI)))
    enrich("--service", "crossref")
    pairs = study.publications.get().authorships
    assert dict(pairs.values_list("researcher__name", "keywords")) == {"Ana Prado": ["mine"], "João Lima": []}


def test_another_works_doi_fills_nothing_and_is_reported(study, replay, load, capsys):
    load(file=[person(title="Rain over the southern plains", doi=DOI)])
    replay.on("/europepmc/search", AT_EUROPE_PMC)
    enrich()
    assert study.publications.get().abstract == "" and "DOI names another work" in capsys.readouterr().err


def test_a_doubtful_doi_waits_for_the_admin(study, replay, load):
    load(file=[person()])
    replay.on("/crossref/works", crossref_hits(crossref_work(TITLE, DOI), crossref_work(TITLE, "10.5555/b")))
    enrich()
    assert study.publications.get().doi == ""
    settle_suggestions(study, list(Suggestion.objects.order_by("doi").values_list("id", flat=True)), [], "admin")
    assert study.publications.get().doi == DOI and not Suggestion.objects.exists()


def test_a_service_that_is_down_does_not_stop_the_others(study, replay, load):
    load(
        file=[person(doi=DOI), *(person(f"Rui {'X' * n}", title=f"Rain in the south, part {n}") for n in range(1, 25))]
    )
    replay.on("/crossref/works", Reply(b"<html>Down</html>", 503, {"x-rate-limit-limit": 50}))
    replay.on("/openalex/works", AT_OPENALEX)
    with pytest.raises(Refusal, match=r"Crossref answered with status 503\. What was found is saved"):
        enrich()
    assert study.publications.get(doi=DOI).abstract == "Soil."
    assert sum(request.path == "/crossref/works" for request in replay.requests) == 6


def test_the_command_reports_a_spent_budget(replay, load):
    load(file=[person(doi=DOI)])
    replay.on("/openalex/works", SPENT)
    with pytest.raises(Refusal, match="OpenAlex allows no more requests until"):
        enrich()


def test_a_job_from_the_console_sits_out_a_spent_budget(study, replay, load, run_jobs):
    load(file=[person(doi=DOI)])
    replay.on("/openalex/works", SPENT, AT_OPENALEX)
    job = start_enrichment(study, "admin")
    run_jobs()
    job.refresh_from_db()
    assert job.state == "running" and job.note.endswith("The work will go on by itself.")
    Use.objects.all().delete()
    Step.objects.update(not_before=timezone.now())
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.result["gaps"], study.publications.get().abstract) == ("done", [], "Soil.")


def test_real_workers_share_one_limit(installation, replay, tmp_path):
    rows = "".join(f"Ana Prado,Rain in the south of region {n},2020\n" for n in range(24))
    (tmp_path / "table.csv").write_text(f"name,title,year\n{rows}")
    limits = {"x-rate-limit-limit": 6, "x-rate-limit-interval": "1s", "x-concurrency-limit": 1}
    replay.on("/crossref/works", Reply(crossref_hits(), headers=limits, delay=0.05))
    installation.env |= {f"PERITO_{name}": url for name, url in replay.urls.items()}
    installation.run("import", "soil", "table.csv")
    installation.run("enrich", "soil")
    times = [request.at for request in replay.requests]
    assert len(times) == 24
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.05
    assert min(later - earlier for earlier, later in zip(times, times[6:], strict=False)) > 0.7
