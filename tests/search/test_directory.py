"""What the public sees. Each privacy test first makes the thing that could leak."""

import json
import re

import pytest

from expertise.models.installation import Use
from expertise.models.studies import Study
from judging.deleting import withdraw
from judging.models.invitations import Invitation
from recommenders.normal_form import tag_id
from search.directory import Directory
from search.index.sweeping import update_index
from tests.search.faculty import add_researcher, grade

HOME = "/directory/soil/"
TAGS = ["soil erosion", "remote sensing", "zebra migration", "tropical storms", "steep slopes"]


@pytest.fixture(autouse=True)
def public(study, faculty, monkeypatch):
    monkeypatch.setattr("search.views.public.REQUESTS_PER_MINUTE", 10_000)
    Study.objects.update(public_directory=True)
    update_index(study)


def handle(researcher):
    return Directory(researcher.study).handle(researcher.id)


def addresses(faculty):
    people = [handle(person) for person in faculty.values()]
    searches = [f"?q={typed}" for typed in [*TAGS, "clara", "quiet", "zoology", "zeb", "davi"]] + ["?area=Zoology", ""]
    return [
        *(f"{page}{search}" for page in ("", "api/researchers", "api/suggestions") for search in searches),
        *(f"{page}{tag_id(tag)}{end}" for page, end in [("tags/", "/"), ("api/researchers?tag=", "")] for tag in TAGS),
        *(f"{page}{person}{end}" for page, end in [("people/", "/"), ("api/researchers/", "")] for person in people),
        *("tags/", "api/tags", "api/areas"),
    ]


def everything(client, paths):
    replies = {path: client.get(HOME + path) for path in paths}
    return {path: (reply.status_code, reply.text) for path, reply in replies.items()}


def choose(researcher, **choices):
    Invitation.objects.filter(researcher=researcher).update(**choices)


def test_the_directory_is_off_by_default_and_then_looks_like_no_study(client, faculty):
    assert not Study.objects.create(slug="new").public_directory
    Study.objects.update(public_directory=False)
    assert {status for status, _ in everything(client, addresses(faculty)).values()} == {404}
    assert client.get(HOME).text == client.get("/directory/none/").text


def test_someone_who_did_not_opt_in_changes_no_byte_of_any_reply(client, study, faculty):
    paths = addresses(faculty)
    choose(faculty["Clara"], missing_tags=["zebra stripes"])
    with_them = everything(client, paths)
    withdraw(faculty["Clara"])
    withdraw(faculty["Davi"])
    update_index(study)
    assert everything(client, paths) == with_them


@pytest.mark.parametrize(
    "leave",
    [lambda r: choose(r, listed=False), lambda r: choose(r, revoked=True), withdraw],
    ids=["unlist", "revoke", "withdraw"],
)
def test_someone_who_leaves_is_gone_from_the_very_next_reply(client, faculty, leave):
    paths = addresses(faculty)
    never_listed = everything(client, paths)
    choose(faculty["Clara"], listed=True)
    listed = everything(client, paths)
    for path in ("", "tags/", "api/tags", "api/areas", "api/suggestions?q=zeb", f"people/{handle(faculty['Ana'])}/"):
        assert listed[path] != never_listed[path]
    leave(faculty["Clara"])
    assert everything(client, paths) == never_listed


def test_the_personal_page_lists_unlists_and_withdraws(client, faculty):
    link = faculty["Clara"].invitation.path
    client.post(link, {"start": "1"})
    counts = []
    for page, form in [*(("profile/", {"listed": c}) for c in ("yes", "no", "yes")), ("withdraw/", {"withdraw": "1"})]:
        client.post(link + page, form)
        counts.append(client.get(f"{HOME}api/researchers?q=zebra").json()["count"])
    assert counts == [1, 0, 1, 0]


def test_no_reply_tells_one_approving_grade_from_the_other(client, faculty):
    before = everything(client, addresses(faculty))
    for name, text, given in [("Ana", "soil erosion", 3), ("Ana", "cover crops", 4), ("Bruno", "soil erosion", 4)]:
        grade(faculty[name], text, given)
    assert everything(client, addresses(faculty)) == before


def test_no_reply_has_an_address_a_key_a_link_or_an_unapproved_tag(client, faculty):
    pages = everything(client, [path for path in addresses(faculty) if "?q=" not in path])
    text = " ".join(text for _, text in pages.values())
    secrets = [faculty["Ana"].key, "@example.org", faculty["Ana"].invitation.token, "storms", "runoff", "steep"]
    assert "cover crops" in text
    assert [secret for secret in secrets if secret in text] == []
    assert client.get(f"{HOME}api/researchers?q=tropical storms").json()["count"] == 0


def test_a_tag_that_is_no_longer_approved_is_gone_at_once(client, faculty):
    assert client.get(f"{HOME}api/suggestions?q=cov").json() == {"results": ["cover crops"]}
    grade(faculty["Ana"], "cover crops", None)
    assert client.get(f"{HOME}api/suggestions?q=cov").json() == {"results": []}
    assert client.get(f"{HOME}tags/{tag_id('cover crops')}/").status_code == 404


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("soil erosion", ["Ana Conceição", "Bruno Lima", "Abel Reis"]),
        ("soil GEOGRAPHY", ["Bruno Lima"]),
        ('"erosion soil"', []),
        ("crops remote", []),
        ("lima", ["Bruno Lima", "Abel Reis"]),
        ("river -erosion", []),
    ],
)
def test_every_word_must_be_in_a_tag_the_name_or_the_area(client, study, typed, names):
    add_researcher(study, "Abel Reis", grades={"red soil": 4, "river erosion": 4, "lima beans": 3}, listed=True)
    update_index(study)
    assert [found["name"] for found in client.get(f"{HOME}api/researchers", {"q": typed}).json()["results"]] == names


def test_the_api(client, faculty):
    ana, bruno = handle(faculty["Ana"]), handle(faculty["Bruno"])
    person = {
        "id": ana,
        "name": "Ana Conceição",
        "area": "Agronomy",
        "url": f"http://testserver{HOME}people/{ana}/",
        "tags": [{"id": tag_id(text), "text": text} for text in ("soil erosion", "cover crops")],
    }
    reply = client.get(f"{HOME}api/researchers?q=conceicao SOIL")
    assert reply.json() == {"count": 1, "next": None, "results": [person]}
    assert reply["Access-Control-Allow-Origin"] == "*"
    assert client.get(f"{HOME}api/researchers/{ana}").json() == {
        **person,
        "similar": [{"id": bruno, "name": "Bruno Lima"}],
    }
    assert [(tag["text"], tag["researchers"]) for tag in client.get(f"{HOME}api/tags").json()["results"]] == [
        ("soil erosion", 2),
        ("cover crops", 1),
        ("remote sensing", 1),
    ]
    assert client.get(f"{HOME}api/areas").json()["results"] == [
        {"name": "Agronomy", "researchers": 1},
        {"name": "Geography", "researchers": 1},
    ]


def test_the_api_pages_refuses_and_only_reads(client, monkeypatch):
    monkeypatch.setattr("search.views.api.PAGE_LENGTH", 1)
    first = client.get(f"{HOME}api/researchers?q=soil").json()
    second = client.get(first["next"]).json()
    assert [page["results"][0]["name"] for page in (first, second)] == ["Ana Conceição", "Bruno Lima"]
    assert second["next"] is None
    assert client.get(f"{HOME}api/researchers?page=3").status_code == 404
    assert client.get(f"{HOME}api/researchers?q=the").json()["error"].startswith("Type a word")
    assert client.post(f"{HOME}api/researchers").status_code == 405


def test_schema_org_markup_holds_any_name_as_text(client, study):
    eva = add_researcher(study, "Eva </script><b>Dias", grades={"<i>gnus</i>": 4}, listed=True)
    update_index(study)
    page = client.get(f"{HOME}people/{handle(eva)}/").text
    markup = json.loads(re.search(r'<script type="application/ld\+json">(.*?)</script>', page)[1])
    assert (markup["@context"], markup["@type"]) == ("https://schema.org", "ProfilePage")
    assert (markup["mainEntity"]["name"], markup["mainEntity"]["knowsAbout"]) == (eva.name, ["<i>gnus</i>"])
    assert "<b>" not in page
    assert "<i>" not in page


def test_each_visitor_is_rate_limited_and_their_address_not_stored(client, monkeypatch):
    monkeypatch.setattr("search.views.public.REQUESTS_PER_MINUTE", 2)
    replies = [client.get(HOME + path, REMOTE_ADDR="192.0.2.1") for path in ("", "api/tags", "api/tags", "")]
    assert [reply.status_code for reply in replies] == [200, 200, 429, 429]
    assert 0 < int(replies[-1]["Retry-After"]) <= 60
    assert client.get(HOME, REMOTE_ADDR="192.0.2.2").status_code == 200
    assert [client.get(HOME, REMOTE_ADDR=f"2001:db8::{n}").status_code for n in (1, 2, 3)] == [200, 200, 429]
    assert not Use.objects.filter(key__contains="192.0").exists()
