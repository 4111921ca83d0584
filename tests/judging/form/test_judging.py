import re
from datetime import date

import pytest
from django.test import Client

from judging.models.invitations import Consent, Invitation
from judging.models.pools import Pool, PooledTag
from judging.revoking import renew_link, revoke_link
from tests.invitees import TAGS, Tab, add_invitee, parse, stored_grades
from tests.judged_studies import add_generation, add_pool


@pytest.fixture
def client():
    return Client(enforce_csrf_checks=True)


@pytest.fixture
def ana(study):
    return add_invitee(study)


def test_a_mail_scanner_changes_nothing(client, ana):
    before = list(Invitation.objects.values()), list(Pool.objects.values()), list(PooledTag.objects.values())
    tag = PooledTag.objects.first().id
    for suffix in ["", "?start=1", "?language=es", f"?evidence=t{tag}", "ratings", "withdraw/?withdraw=1", "data.json"]:
        assert client.get(ana.path + suffix).status_code == client.head(ana.path + suffix).status_code == 200
    assert client.get(ana.unsubscribe_path).status_code == 200
    assert (list(Invitation.objects.values()), list(Pool.objects.values()), list(PooledTag.objects.values())) == before
    assert not client.cookies


def test_the_introduction_shows_no_tag_and_consent_records_its_words(client, study, ana):
    study.organiser, study.purpose = "the Soil Lab", "To map <b>our</b> expertise."
    study.save()
    page = parse(client.get(ana.path))
    assert "soil carbon" not in page.text
    assert "To map <b>our</b> expertise." in page.text

    version = page.select_one("[name=version]")["value"]
    client.post(ana.path, {"start": "1", "version": version})
    ana.refresh_from_db()
    assert ana.consent.version == version
    for words in ["run by the Soil Lab", "<b>our</b>", "about 3 minutes", "1 Malformed", "may still identify you"]:
        assert words in ana.consent.text
    assert Pool.objects.get().frozen_at <= ana.consented_at <= Pool.objects.get().opened_at

    first = ana.consented_at
    client.post(ana.path, {"start": "1"})
    ana.refresh_from_db()
    assert (ana.consented_at, Consent.objects.count()) == (first, 1)


def test_nobody_consents_to_words_that_they_did_not_see(client, study, ana):
    version = parse(client.get(ana.path)).select_one("[name=version]")["value"]
    study.purpose = "To sell your data."
    study.save()
    assert "has changed" in parse(client.post(ana.path, {"start": "1", "version": version})).text
    assert not Consent.objects.exists()


def test_the_page_has_a_fieldset_a_tag_and_tells_nothing_of_recommenders(client, ana):
    tab = Tab(client, ana)
    assert list(tab.names) == TAGS
    assert [radio["value"] for radio in tab.page.fieldset.select("[type=radio]")] == ["1", "2", "3", "4"]
    assert not re.search("tf-title|cov-title|t1-", str(tab.page))
    assert len({re.sub(r"t\d+|<legend>.*</legend>", "", str(tag)) for tag in tab.page.select("fieldset")}) == 1


def test_finishing_twice_is_harmless(client, study, ana):
    tab, grades = Tab(client, ana), {"soil carbon": 4, "erosion": 1, "cover crops": 3}
    assert "Here is your profile" in parse(tab.submit("finish", grades)).text
    first = Pool.objects.get().finished_at
    assert "Here is your profile" in parse(tab.submit("finish", grades)).text
    assert (stored_grades(study), Pool.objects.get().finished_at) == (grades, first)
    assert Tab(client, ana).checked == grades


def test_finishing_with_tags_unrated_saves_and_asks(client, study, ana):
    tab = Tab(client, ana)
    assert not parse(tab.submit("finish", sure="1")).select("[name=finish]")
    asked = parse(tab.submit("finish", {"erosion": 2}))
    assert asked.h1.text == "2 tags are not rated"
    assert (stored_grades(study), Pool.objects.get().finished_at) == ({"erosion": 2}, None)
    client.post(ana.path, {field["name"]: field["value"] for field in asked.select("main form [name]")})
    assert Pool.objects.get().finished_at


def test_a_stale_tab_undoes_nothing(client, study, ana):
    Tab(client, ana).submit("save", {"soil carbon": 1, "erosion": 1})
    stale = Tab(client, ana)
    Tab(client, ana).autosave({"soil carbon": 4, "erosion": None})
    stale.submit("save", {"cover crops": 3})
    assert stored_grades(study) == {"soil carbon": 4, "cover crops": 3}


def test_clearing_and_switching_language_keep_the_other_changes(client, study, ana):
    Tab(client, ana).submit("save", {"erosion": 2})
    tab = Tab(client, ana)
    tab.submit("clear", {"soil carbon": 4}, value=tab.names["erosion"])
    assert stored_grades(study) == {"soil carbon": 4}
    switched = parse(Tab(client, ana).submit("language", {"cover crops": 3}, value="es"))
    assert (switched.html["lang"], switched.select_one("[name=finish]").text) == ("es", "Terminar")
    assert stored_grades(study) == {"soil carbon": 4, "cover crops": 3}


def test_a_page_from_the_first_round_does_not_finish_the_second(client, study, ana):
    old = Tab(client, ana)
    old.submit("finish", dict.fromkeys(TAGS, 3))
    study.generations.filter(id=add_generation(study).id).update(follow_up=True)
    second = add_pool(study, "ana", {"tf-title": ["tillage"]}, ["tillage"])
    assert list(Tab(client, ana).names) == TAGS
    Pool.objects.filter(id=second.id).update(frozen_at="2027-01-01T00:00Z")
    assert list(Tab(client, ana).names) == ["tillage"]
    old.submit("finish", {"erosion": 4}, sure="1")
    assert list(Pool.objects.finished().values_list("round", flat=True)) == [1]
    assert stored_grades(study) == {"soil carbon": 3, "erosion": 4, "cover crops": 3}


@pytest.mark.parametrize("plain", [True, False])
def test_evidence_is_shown_on_request_and_recorded(client, study, plain):
    ana = add_invitee(study, papers={"erosion": [1, 3]})
    tab = Tab(client, ana)
    name = tab.names["erosion"]
    assert "Paper" not in client.get(f"{ana.path}?evidence={name}").text
    shown = tab.submit("evidence", value=name) if plain else client.post(f"{ana.path}evidence", {"evidence": name})
    assert re.findall(r"Paper \d \(\d+\)", shown.text) == ["Paper 1 (2020)", "Paper 3 (2020)"]
    assert [tag.text for tag in PooledTag.objects.exclude(evidence_seen_at=None)] == ["erosion"]


def test_evidence_is_only_ones_own_and_a_study_can_turn_it_off(client, study, ana):
    mine, theirs = Tab(client, ana), Tab(client, add_invitee(study, "bo"))
    assert client.post(f"{ana.path}evidence", {"evidence": theirs.names["erosion"]}).status_code == 404
    study.show_evidence = False
    study.save()
    assert client.post(f"{ana.path}evidence", {"evidence": mine.names["erosion"]}).status_code == 404
    assert not Tab(client, ana).page.select("[name=evidence]")


@pytest.mark.parametrize(
    ("imported", "expected"), [("pt", "pt-BR"), ("pt-BR", "pt-BR"), ("es", "es"), ("de", "en"), ("", "en")]
)
def test_pages_speak_the_researchers_language(client, study, imported, expected):
    invitation = add_invitee(study, language=imported)
    assert parse(client.get(invitation.path, headers={"Accept-Language": "es"})).html["lang"] == expected
    assert parse(client.get("/sign-in/")).html["lang"] == "en"


def test_a_closed_study_takes_no_rating_but_gives_the_profile(client, study, ana):
    tab = Tab(client, ana)
    tab.autosave({"erosion": 4})
    study.closes_on = date(2020, 1, 1)
    study.save()
    assert parse(client.get(ana.path)).h1.text == "This study has closed"
    assert tab.autosave({"erosion": 1}).status_code == tab.submit("save", {"erosion": 1}).status_code == 409
    assert client.post(f"{ana.path}profile/", {"add": "1", "comment": "late"}).status_code == 409
    assert "erosion" in client.get(f"{ana.path}profile/").text
    assert stored_grades(study) == {"erosion": 4}


def test_revoking_ends_an_open_page_and_a_new_link_resumes(client, study, ana):
    tab = Tab(client, ana)
    tab.autosave({"erosion": 4})
    revoke_link(ana, "test")
    assert tab.autosave({"erosion": 1}).status_code == 410
    for suffix in ["", "ratings", "profile/", "profile.txt", "data.json", "withdraw/"]:
        assert client.get(ana.path + suffix).status_code == 410
    assert "ask them for a new one" in client.get(ana.path).text
    renew_link(ana, "test")
    assert client.get(tab.path).status_code == 404
    assert Tab(client, Invitation.objects.get()).checked == {"erosion": 4}


def test_a_mangled_link_is_mended_or_explained(client, ana):
    for mangled in [ana.path[:-1], ana.path + ".", ana.path + ">", ana.path[:-1] + ").", f"/r/{ana.token.upper()}/"]:
        assert client.get(mangled).url == ana.path
    for broken in [ana.path[:-3], ana.path[:-1] + "0/", "/r/", "/r", f"/r/{'0' * 32}/", "/unsubscribe/x"]:
        reply = client.get(broken, headers={"Accept-Language": "pt-BR"})
        assert (reply.status_code, parse(reply).h1.text) == (404, "Não reconhecemos este link")


def test_text_stays_text_and_the_link_goes_nowhere_else(client, study):
    invitation = add_invitee(study, tags=['<img src=x onerror="a()">'], name="<script>a()</script>")
    reply = client.get(invitation.path)
    assert len(parse(reply).select("script")) == 1
    assert (reply["Referrer-Policy"], reply["Cache-Control"]) == ("no-referrer", "no-store")
    assert "default-src 'none'; script-src 'self'" in reply["Content-Security-Policy"]
    tab = Tab(client, invitation)
    assert (list(tab.names), tab.page.select("img")) == (['<img src=x onerror="a()">'], [])


def test_the_page_takes_a_fixed_number_of_queries(client, study, django_assert_num_queries):
    invitation = add_invitee(study, tags=60)
    Tab(client, invitation)
    with django_assert_num_queries(3):
        client.get(invitation.path)
