"""The clients, over real HTTP."""

import json

import pytest

from expertise.services import crossref, europepmc, openalex, orcid
from expertise.services.calls import Unavailable
from tests.expertise.replay import Reply, crossref_hits, crossref_work, openalex_page

HITS = crossref_hits(crossref_work("Soil maps", "10.5555/a"))
HTML = b"<html><body><h1>Too busy</h1></body></html>"
ID = "0000-0002-1825-0097"


@pytest.fixture
def recorded(shared_data):
    manifest = {each["file"]: each for each in json.loads((shared_data / "formats/MANIFEST.json").read_text())["files"]}

    def reply(name):
        headers = {key: value for key, value in manifest[name].get("response_headers", {}).items() if key != "date"}
        return Reply((shared_data / "formats" / name).read_bytes(), manifest[name].get("status", 200), headers)

    reply.expected = lambda name: manifest[name]["expected"]
    return reply


@pytest.mark.parametrize(
    ("name", "path", "ask"),
    [
        ("crossref/work_jats_abstract.json", "/crossref/works/10.1/a", lambda: crossref.look_up(["10.1/a"])),
        ("crossref/work_no_abstract.json", "/crossref/works/10.1/a", lambda: crossref.look_up(["10.1/a"])),
        ("crossref/query_bibliographic.json", "/crossref/works", lambda: crossref.search("fish")),
        ("crossref/list_portuguese.json", "/crossref/works", lambda: crossref.search("x")),
        ("crossref/cursor_page.json", "/crossref/works", lambda: crossref.search("widget")),
        ("openalex/works_cursor_page1_2022.json", "/openalex/works", lambda: openalex.look_up(["10.1/a"])),
        ("openalex/works_search_2026.json", "/openalex/works", lambda: openalex.works_of(ID, "")),
        ("europepmc/search_core_a.json", "/europepmc/search", lambda: europepmc.look_up(["10.1/a"])),
        ("europepmc/search_core_b.json", "/europepmc/search", lambda: europepmc.look_up(["10.1/a"])),
        ("orcid/works_summary.json", f"/orcid/{ID}/works", lambda: orcid.works_of(ID)),
    ],
)
def test_recorded_answers_give_the_manifests_count_and_first_record(replay, recorded, name, path, ask):
    replay.on(path, recorded(name), recorded("europepmc/search_empty.json"))
    works, expected = ask(), recorded.expected(name)
    first = works[0]
    assert len(works) == expected["records"]
    assert (first.title, first.year, first.doi or None, first.keywords, bool(first.abstract)) == tuple(
        expected["first"][key] for key in ("title", "year", "doi", "keywords", "has_abstract")
    )


def test_recorded_empty_answers_and_people(replay, recorded):
    replay.on("/crossref/works", recorded("crossref/search_empty.json"))
    replay.on("/crossref/works/10.48550/arxiv.1", recorded("crossref/work_404_datacite_doi.txt"))
    replay.on(f"/orcid/{ID}/works", recorded("orcid/works_empty.json"))
    replay.on(f"/orcid/{ID}/person", recorded("orcid/person.json"))
    replay.on("/openalex/authors", recorded("openalex/authors_list_2022.json"))
    assert crossref.search("x") == crossref.look_up(["10.48550/arxiv.1"]) == orcid.works_of(ID) == []
    assert orcid.name_of(ID) == recorded.expected("orcid/person.json")["name"]
    people, expected = openalex.authors_at("0176yjw32", 1, "*")[0], recorded.expected("openalex/authors_list_2022.json")
    assert (len(people), people[0].name) == (expected["records"], expected["first"]["display_name"])


@pytest.mark.parametrize(
    "failure",
    [
        Reply(HTML, 429),
        Reply(HTML, 503),
        Reply(HTML),
        Reply(b"null"),
        Reply(b'{"message', 200, {}),
        Reply(HITS, delay=1),
    ],
)
def test_a_passing_failure_is_tried_again(replay, monkeypatch, failure):
    monkeypatch.setattr("expertise.services.calls.TIMEOUT_SECONDS", 0.5)
    replay.on("/crossref/works", failure, HITS)
    assert [work.doi for work in crossref.search("Soil maps")] == ["10.5555/a"]
    assert replay.requests[0].params == {
        "query.bibliographic": "Soil maps",
        "rows": "2",
        "mailto": "office@example.org",
    }
    assert len(replay.requests) >= 2


@pytest.mark.parametrize(("status", "tries"), [(503, 3), (401, 1), (404, 1)])
def test_a_lasting_failure_names_its_cause_and_not_the_key(replay, settings, status, tries):
    settings.OPENALEX_KEY = "secret-key"
    replay.on("/openalex/works", Reply(HTML, status))
    with pytest.raises(Unavailable, match=rf"^OpenAlex answered with status {status}$"):
        openalex.look_up(["10.5555/a"])
    assert [request.params["api_key"] for request in replay.requests] == ["secret-key"] * tries


def test_retry_after_is_obeyed(replay):
    replay.on("/crossref/works", Reply(HTML, 429, {"Retry-After": "1"}), HITS)
    crossref.search("x")
    assert replay.requests[1].at - replay.requests[0].at >= 1


def test_the_pace_follows_the_services_headers(replay):
    replay.on("/crossref/works", Reply(HITS, headers={"x-rate-limit-limit": 1, "x-rate-limit-interval": "1s"}))
    for _ in range(3):
        crossref.search("x")
    assert replay.requests[2].at - replay.requests[1].at >= 0.9


def test_a_spent_budget_stops_further_requests(replay):
    headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 7200}
    replay.on("/openalex/works", Reply(openalex_page({"title": "Last"}), headers=headers))
    assert [work.title for work in openalex.look_up(["10.5555/a"])] == ["Last"]
    with pytest.raises(Unavailable, match="OpenAlex allows no more requests until"):
        openalex.look_up(["10.5555/b"])
    assert len(replay.requests) == 1


def test_a_redirect_is_followed_only_on_the_same_server(replay):
    replay.on("/openalex/authors/A1", Reply(status=301, headers={"Location": "/openalex/authors/A2"}))
    replay.on("/openalex/authors/A2", {"id": "https://openalex.org/A2", "display_name": "Ana Prado"})
    assert openalex.name_of("", "A1") == "Ana Prado"
    other_name = f"http://localhost:{replay.server_port}/openalex/authors/A2"
    replay.on("/openalex/authors/A1", Reply(status=301, headers={"Location": other_name}))
    with pytest.raises(Unavailable, match="status 301"):
        openalex.name_of("", "A1")


def test_openalex_is_paged_by_cursor_and_its_keywords_are_not_the_authors(replay):
    nulls = dict.fromkeys(["title", "doi", "primary_location", "authorships", "abstract_inverted_index"])
    one = {"title": "One", "keywords": [{"display_name": "Affect"}], "abstract_inverted_index": {"a": [0, 2], "b": [1]}}
    pages = {"*": openalex_page(one, cursor="x=", count=9), "x=": openalex_page(nulls, cursor="y", count=9)}
    replay.on("/openalex/works", lambda params: pages.get(params["cursor"], openalex_page()))
    works = openalex.works_of(ID, "")
    assert [(work.title, work.abstract, work.keywords) for work in works] == [("One", "a b a", []), ("", "", [])]


def test_europe_pmc_stops_at_a_repeated_cursor(replay):
    replay.on("/europepmc/search", {"nextCursorMark": "same", "resultList": {"result": [{"title": "One"}]}})
    europepmc.look_up(["10.5555/a", "10.5555/b"])
    assert [request.params["cursorMark"] for request in replay.requests] == ["*", "same"]
    assert replay.requests[0].params["query"] == 'DOI:"10.5555/a" OR DOI:"10.5555/b"'


def test_orcid_details_come_a_hundred_at_a_time(replay):
    groups = [{"work-summary": [{"put-code": n, "title": {"title": {"value": f"Work {n}"}}}]} for n in range(1, 102)]
    replay.on(f"/orcid/{ID}/works", {"group": groups})
    replay.on(f"/orcid/{ID}/works/101", {"bulk": [{"work": {"put-code": 101, "short-description": "Text."}}]})
    works = orcid.works_of(ID)
    assert (len(works), works[100].title, works[100].abstract) == (101, "Work 101", "Text.")
    assert [request.path.count(",") for request in replay.requests] == [0, 99, 0]
    assert replay.requests[0].headers["Accept"] == "application/vnd.orcid+json"
