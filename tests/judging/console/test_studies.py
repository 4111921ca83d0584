from datetime import date

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from expertise.jobs.planning import add_stage, create_job
from expertise.models.records import Publication, Researcher
from expertise.models.studies import Event, Study
from judging.models.invitations import Invitation
from judging.models.pools import Judgment, Pool, PooledTag
from tests.invitees import TAGS, Tab, add_invitee, exported, parse, stored_grades

HOME = "/studies/soil/"


def test_the_overview_names_the_next_step(console, study):
    def next_step():
        study.save()
        return parse(console.get(HOME)).select_one(".steps [aria-current] h2").text

    assert next_step() == "Import"
    Publication.objects.create(study=study, title="Soil")
    assert next_step() == "Generate"
    add_invitee(study)
    assert next_step() == "Preview"
    study.organiser = "The Soil Lab"
    assert next_step() == "Invite"
    exported(study, "links")
    assert next_step() == "Follow"
    study.closes_on = date(2020, 1, 1)
    assert next_step() == "Export"


def test_a_job_without_a_worker_says_so_and_can_be_cancelled(console, study):
    job = create_job(study, "generation")
    add_stage(job, "Ranking tags", "nowhere.nothing", range(4))
    page = parse(console.get(HOME))
    assert "No worker is running" in page.text
    assert "Ranking tags: 0 of 4" in page.text
    console.post(page.select_one(".job form")["action"])
    job.refresh_from_db()
    assert (job.state, job.steps.count()) == ("cancelled", 0)


def test_a_new_study_is_its_makers_alone(console, admin):
    Study.objects.create(slug="geologia")
    assert console.post("/", {"title": "Geología"}).url == "/studies/geologia-2/"
    assert [link.text for link in parse(console.get("/")).select("tbody a")] == ["Geología", "soil"]


def test_the_list_finds_people_whatever_their_accents(console, client, study):
    for key, name, area in [("z", "Zé (Jr.)", "Sea"), ("a", "Álvaro Conceição", "Soil"), ("b", "bia", "Soil")]:
        add_invitee(study, key, name=name, area=area)
    Researcher.objects.create(study=study, key="n", name="Nova")
    Tab(client, Invitation.objects.get(researcher__key="b")).submit("finish", dict.fromkeys(TAGS, 3))

    def found(**query):
        return [link.text for link in parse(console.get(f"{HOME}researchers/", query)).select("tbody a")]

    assert found() == ["Álvaro Conceição", "bia", "Nova", "Zé (Jr.)"]
    assert found(q="CONCEICAO alv") == found(area="Soil", status="uninvited", q="a@") == ["Álvaro Conceição"]
    assert (found(q="(jr"), found(q="[a-z]*"), found(q="b@example")) == (["Zé (Jr.)"], [], ["bia"])
    assert (found(status="finished"), found(status="unpooled"), found(area="Sea")) == (["bia"], ["Nova"], ["Zé (Jr.)"])


def test_pages_take_a_fixed_number_of_queries(console, study):
    def counts():
        found = []
        for page in ["/", HOME, *(f"{HOME}{name}/" for name in ["researchers", "mail", "responses", "exports"])]:
            console.get(page)
            with CaptureQueriesContext(connection) as queries:
                assert console.get(page).status_code == 200
            found.append(len(queries))
        return found

    def grow(numbers):
        for number in numbers:
            invitation = add_invitee(study, f"r{number}", tags=10, area=f"Area {number}")
            tab = Tab(Client(), invitation)
            tab.submit("finish", dict.fromkeys(tab.names, 3))
            invitation.messages.create(round=1, kind="invitation", number=1, state="unknown")
        Invitation.objects.update(comment="Thanks")

    grow(range(2))
    few = counts()
    grow(range(2, 8))
    assert counts() == few


def test_a_preview_records_and_freezes_nothing(console, study):
    invitation = add_invitee(study)
    address = f"{HOME}researchers/{invitation.researcher_id}/preview/"
    pages = [console.get(address + query).text for query in ["", "?tags", f"?evidence=t{PooledTag.objects.first().id}"]]
    assert ["What is stored" in pages[0], "erosion" in pages[1], "Paper 0" in pages[2]] == [True] * 3
    assert invitation.token not in "".join(pages) + console.get(address.removesuffix("preview/")).text
    assert not Pool.objects.exclude(frozen_at=None).exists()
    assert not PooledTag.objects.exclude(evidence_seen_at=None).exists()


def test_showing_a_link_freezes_its_pool_and_is_logged(console, study):
    invitation = add_invitee(study)
    assert invitation.path in console.post(f"{HOME}researchers/{invitation.researcher_id}/link/", {"reveal": "1"}).text
    assert Pool.objects.get().exported_at
    assert study.events.get().action == "exported one researcher's link"


def test_responses_count_each_stage_by_area(console, study):
    tabs = [Tab(Client(), add_invitee(study, key, tags=10, area=area)) for key, area in zip("abc", "XXY", strict=True)]
    add_invitee(study, "d", area="Y")
    exported(study, "links")
    tabs[0].submit("finish", dict.fromkeys(tabs[0].names, 4))
    tabs[1].autosave({"topic 1": 2})
    page = parse(console.get(f"{HOME}responses/"))
    assert [figure.text for figure in page.select(".figures dd")] == ["4", "3", "2", "1", "0", "0"]
    assert [[cell.text for cell in row.select("th, td")] for row in page.select("tbody tr")] == [
        ["X", "2", "2", "2", "1", "50%"],
        ["Y", "2", "2", "0", "0", "0%"],
    ]
    assert page.select_one("main ul li").text.split() == ["Dr", "a", "One", "grade", "Very", "fast"]


@pytest.mark.parametrize("what", ["judgments", "study"])
def test_deleting_takes_a_typed_confirmation_and_spares_other_studies(console, study, what):
    other = Study.objects.create(slug="other")
    for each in (study, other):
        Tab(Client(), add_invitee(each)).submit("finish", dict.fromkeys(TAGS, 3))
    console.post(f"{HOME}settings/delete/", {"what": what, "typed": "yes"})
    assert Judgment.objects.count() == 6
    console.post(f"{HOME}settings/delete/", {"what": what, "typed": "soil"})
    connection.check_constraints()
    assert (Judgment.objects.count(), len(stored_grades(other))) == (3, 3)
    assert Study.objects.filter(slug="soil").exists() == (what == "judgments")
    assert Event.objects.filter(study_slug="soil", actor="ana@example.org", action__endswith=": 3").count() == 1


def test_deleting_a_researcher_takes_their_id(console, client, study):
    invitation = add_invitee(study)
    Tab(client, invitation).autosave({"erosion": 4})
    address = f"{HOME}researchers/{invitation.researcher_id}/delete/"
    console.post(address, {"what": "remove", "typed": ""})
    assert stored_grades(study) == {"erosion": 4}
    console.post(address, {"what": "remove", "typed": "ana"})
    assert (Researcher.objects.count(), study.withdrawals.count()) == (0, 0)


def test_a_new_admin_sets_a_password_and_an_existing_ones_is_never_offered(console, study, django_user_model):
    django_user_model.objects.create_user("operator", password="x", is_superuser=True)
    assert "/welcome/" not in console.post(f"{HOME}settings/admins/", {"name": "Operator"}).text
    link = parse(console.post(f"{HOME}settings/admins/", {"name": "bo@example.org"})).select_one(".notice code").text
    bo = Client()
    bo.post(bo.get(link).url, dict.fromkeys(["new_password1", "new_password2"], "a long password"))
    assert bo.get(HOME).status_code == 200
    console.post(f"{HOME}settings/admins/", {"remove": "bo@example.org"})
    assert bo.get(HOME).status_code == 404


def test_logins_are_throttled(client, admin):
    def attempt(password):
        return client.post("/sign-in/", {"username": admin.username, "password": password}).status_code

    assert [attempt("wrong") for _ in range(5)] + [attempt("a long password")] == [200] * 4 + [429] * 2
