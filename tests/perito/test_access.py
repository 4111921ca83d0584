"""Walks every URL as a stranger, as another researcher and as another study's admin."""

import re

import pytest
from django.apps import apps
from django.test import Client
from django.urls import get_resolver

from expertise.jobs.planning import create_job
from expertise.models.installation import Installation
from expertise.models.records import Authorship, Publication
from expertise.models.studies import Study
from search.index.sweeping import update_index
from tests.invitees import Tab, add_invitee

SECRETS = ["Secreta", "secreta@", "hidden topic", "Private paper", "private remark"]
THEIRS = re.compile("researcher_id|publication_id|job_id")
OPEN = ("^r", "^unsubscribe/", "lost-link/", "sign-in/", "sign-out/", "welcome/", "directory/", "health")


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern)
        yield from routes(each.url_patterns, route) if hasattr(each, "url_patterns") else [route]


def everything():
    """Rate limits, sign-ins and the derived index aside."""
    models = [model for app in ("expertise", "judging") for model in apps.get_app_config(app).get_models()]
    return {model: list(model.objects.order_by("pk").values()) for model in models if model.__name__ != "Use"}


@pytest.fixture
def victim(study):
    """Someone in a study with a public directory, who did not choose to be listed."""
    study.public_directory = True
    study.save()
    invitation = add_invitee(study, "secreta", ["hidden topic"], name="Secreta Souza")
    tab = Tab(Client(), invitation)
    tab.submit("finish", {"hidden topic": 4})
    tab.client.post(f"{invitation.path}profile/", {"add": "1", "comment": "private remark"})
    paper = Publication.objects.create(study=study, title="Private paper")
    Authorship.objects.create(researcher=invitation.researcher, publication=paper)
    update_index(study)
    Installation.get()
    values = {"researcher_id": invitation.researcher_id, "publication_id": paper.id, "slug": study.slug}
    values |= {"job_id": create_job(study, "generation").id, "tag": invitation.researcher.pools.get().tags.get().tag}
    return invitation, tab.names["hidden topic"], values | {"kind": "invitation", "language": "en"}


def fill(route, values, token):
    route = re.sub(r"\(\?P<token>[^)]*\)", token, route).replace(r"\W*", "").replace("(?:/|$)", "/")
    return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(values.get(name[1], 1)), route).strip("^$?")


def walk(client, addresses, victim):
    """Gives each reply, having checked that it shows nothing of the victim."""
    invitation, tag, _ = victim
    fields = {"typed": "secreta", "what": "remove", "reveal": "1", "evidence": tag, tag: "1", "q": "hidden topic"}
    for address in addresses:
        for reply in (client.get(address, {"evidence": tag}), client.post(address, fields)):
            shown = reply.getvalue().decode()
            assert reply.status_code < 500, address
            assert not [secret for secret in [*SECRETS, invitation.token] if secret in shown], address
            yield address, reply


def test_a_stranger_is_sent_to_sign_in(victim):
    before, closed = everything(), [route for route in routes() if not route.startswith(OPEN)]
    assert len(closed) > 50
    for address, reply in walk(Client(), [fill(route, victim[2], "") for route in closed], victim):
        assert reply.status_code == 405 or reply.url.startswith("/sign-in/"), address
    list(walk(Client(), [fill(route, victim[2], "0" * 32) for route in routes() if route.startswith(OPEN)], victim))
    assert everything() == before


def test_another_researchers_link_opens_nothing_else(study, victim):
    client, mine = Client(), add_invitee(study, "bo")
    Tab(client, mine)
    before = everything()
    replies = list(walk(client, [fill(route, victim[2], mine.token) for route in routes()], victim))
    assert sum(reply.status_code == 200 for address, reply in replies if mine.token in address) >= 8
    assert everything() == before


def test_another_studys_admin_finds_nothing(victim, django_user_model):
    client, eve = Client(), django_user_model.objects.create_user("eve")
    Study.objects.create(slug="own").admins.add(eve)
    client.force_login(eve, backend="django.contrib.auth.backends.ModelBackend")
    before, inside = everything(), [route for route in routes() if route.startswith("studies/")]
    for address, reply in walk(client, [fill(route, victim[2], "") for route in inside], victim):
        assert reply.status_code in (404, 405), address
    # Nor can they reach another study's rows through their own study's addresses.
    by_id = [fill(route, victim[2] | {"slug": "own"}, "") for route in inside if THEIRS.search(route)]
    for address, reply in walk(client, by_id, victim):
        assert reply.status_code in (404, 405), address
    assert everything() == before
    list(walk(client, ["/", *(fill(route, victim[2] | {"slug": "own"}, "") for route in inside)], victim))


def test_odd_input_to_an_admins_own_pages_is_never_a_server_error(console, victim):
    odd = dict.fromkeys(
        ["page", "q", "area", "state", "status", "kind", "researcher", "again", "message"], "²" + "9" * 30
    )
    for route in (route for route in routes() if route.startswith("studies/")):
        for values in (victim[2], victim[2] | {name: 10**30 for name in victim[2] if name.endswith("_id")}):
            address = fill(route, values, "")
            assert max(console.get(address, odd).status_code, console.post(address, odd).status_code) < 500, address
            assert console.post(address, dict.fromkeys(odd, "a\x00")).status_code < 500, address
