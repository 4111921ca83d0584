import json

import pytest

from expertise.errors import Refusal
from search.web import search_web

SEARCH = "/studies/soil/search/?source=web&q=python"


def results(numbers):
    return {"results": [{"url": f"https://example.org/{n}", "title": f"Page {n}", "content": "Text"} for n in numbers]}


def test_pages_are_joined_without_repeats_up_to_a_hundred(searxng):
    searxng.pages = [results(range(start, start + 45)) for start in (0, 40, 80, 120)]
    entries, note = search_web("maçã & pear")
    assert ([entry["title"] for entry in entries], note) == ([f"Page {n}" for n in range(100)], "")
    assert searxng.asked == [("/search", {"q": "maçã & pear", "format": "json", "pageno": n}) for n in "123"]


def test_a_recorded_answer(searxng, shared_data):
    recorded = json.loads((shared_data / "formats/searxng/search.json").read_text())
    searxng.pages = [recorded]
    entries, note = search_web("anything")
    assert [entry["url"] for entry in entries] == [result["url"] for result in recorded["results"]]
    assert all(name in note for name, _ in recorded["unresponsive_engines"])


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ((403, b""), "Add “json” to search.formats"),
        ((429, b""), "limiter"),
        ((302, b""), "status 302"),
        ((200, b"<html>"), "not SearXNG's JSON"),
        ({"results": "none"}, "not SearXNG's JSON"),
        ((200, b" " * 5_000_001), "too long"),
        ({"results": [], "unresponsive_engines": [["brave", "CAPTCHA"]]}, "did not answer: brave. Try again later"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_names_its_cause(searxng, page, message):
    searxng.pages = [page]
    with pytest.raises(Refusal, match=message):
        search_web("python")


def test_a_later_failure_keeps_the_earlier_pages(searxng):
    searxng.pages = [results(range(10)), (500, b"")]
    entries, note = search_web("python")
    assert (len(entries), note) == (10, "The list stops early. SearXNG answered with status 500.")


def test_results_are_text_and_only_web_addresses_are_links(console, searxng):
    addresses = ["javascript:alert(1)", " JavaScript:x", "data:text/html,x", "//example.org/", "http://[", "ftp://a/b"]
    searxng.pages = [
        {
            "results": [
                *({"url": address, "title": "<img src=x>", "content": "<script>x</script>\0"} for address in addresses),
                {"url": 'https://example.org/a b"><i>', "title": 7, "content": None},
                {"url": None},
                "junk",
            ]
        }
    ]
    reply = console.get(SEARCH)
    assert [hit.entry["url"] for hit in reply.context["hits"]] == [""] * 6 + ["https://example.org/a%20b%22%3E%3Ci%3E"]
    assert [markup for markup in ("<img", "<script>", "<i>", "avascript:", "data:text") if markup in reply.text] == []


def test_reloading_a_list_does_not_ask_the_web_again(console, searxng):
    searxng.pages = [results(range(100))]
    assert console.get(SEARCH).context["listing"] == console.get(SEARCH).context["listing"]
    assert len(searxng.asked) == 1


def test_only_admins_reach_the_web(client, study, searxng):
    assert client.get(SEARCH).status_code == 302
    assert searxng.asked == []


def test_without_an_address_the_web_is_not_offered(console):
    assert 'value="web"' not in console.get("/studies/soil/search/").text
    assert "PERITO_SEARXNG_URL" in console.get(SEARCH).context["fault"]
