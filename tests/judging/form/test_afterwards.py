import pytest

from expertise.models.records import Authorship, Publication, Researcher
from expertise.models.studies import Event, Withdrawal
from judging.exports.kinds import EXPORTS
from tests.invitees import Tab, add_invitee, exported, parse, rows_of, stored_grades

GRADES = {"soil carbon": 4, "erosion": 2, "cover crops": 3}


@pytest.fixture
def ana(client, study):
    invitation = add_invitee(study, name="Ana Lúcia")
    Tab(client, invitation).submit("finish", GRADES)
    return invitation


def test_added_tags_and_comments_are_stored_apart_and_exported(client, study, ana):
    typed = "Biochar, 1,3-butadiene;\r\n biochars \r\n\r\nsoil-carbon"
    client.post(f"{ana.path}profile/", {"add": "1", "missing_tags": typed, "comment": "=1+1\r\nThanks"})
    assert [(row["kind"], row["text"]) for row in rows_of(exported(study, "comments"))] == [
        ("missing tag", "Biochar"),
        ("missing tag", "1,3-butadiene"),
        ("missing tag", "soil-carbon"),
        ("comment", "'=1+1\nThanks"),
    ]
    assert stored_grades(study) == GRADES
    assert client.get(f"{ana.path}profile.txt").text == (
        "Ana Lúcia\n\nHighly relevant\n  soil carbon\n\nAdded by you\n  Biochar\n  1,3-butadiene\n\n"
        "Partly relevant\n  cover crops\n"
    )


def test_too_many_added_tags_are_refused_and_not_lost(client, ana):
    typed = "\n".join(f"topic {number}" for number in range(101))
    page = parse(client.post(f"{ana.path}profile/", {"add": "1", "missing_tags": typed, "comment": "kept"}))
    assert "at most 100 tags" in page.text
    assert [box.text.strip() for box in page.select("textarea")] == [typed, "kept"]


def test_listing_is_the_researchers_own_choice(client, study, ana):
    def listed_after(answer):
        client.post(f"{ana.path}profile/", {"listed": answer})
        ana.refresh_from_db()
        return ana.listed

    assert not listed_after("yes")
    study.public_directory = True
    study.save()
    assert [listed_after("yes"), listed_after("no")] == [True, False]


def test_their_data_is_all_of_theirs_and_nobody_elses(client, study, ana):
    Tab(client, add_invitee(study, "bo", tags=["geology"])).autosave({"geology": 4})
    reply = client.get(f"{ana.path}data.json")
    data = reply.json()
    assert {rating["text"]: rating["grade"] for rating in data["ratings"]} == GRADES
    assert (data["researcher"]["email"], "Malformed" in data["consent"]["text"]) == ("ana@example.org", True)
    assert not any(word in reply.text for word in ["geology", "bo@", "tf-title"])


def test_withdrawing_erases_them_and_keeps_a_coauthors_paper(client, study, ana):
    bo = add_invitee(study, "bo", tags=["geology"])
    Tab(client, bo).submit("finish", {"geology": 4})
    shared, own = (Publication.objects.create(study=study, title=title) for title in ("Shared", "Own"))
    for person, paper in [(ana, shared), (bo, shared), (ana, own)]:
        Authorship.objects.create(researcher=person.researcher, publication=paper)
    tab = Tab(client, ana)

    assert "has been erased" in client.post(f"{ana.path}withdraw/", {"withdraw": "1"}).text
    assert tab.autosave({"erosion": 4}).status_code == client.get(ana.path).status_code == 404
    assert ([r.key for r in Researcher.objects.all()], [p.title for p in Publication.objects.all()]) == (
        ["bo"],
        ["Shared"],
    )
    for kind in (kind for kind, each in EXPORTS.items() if each.extension != "zip"):
        assert not any(trace in exported(study, kind) for trace in ["ana@", "ana ", "ana,", '"ana"', "erosion"]), kind
    assert Withdrawal.objects.count() == 2
    assert "ana" not in str(list(Event.objects.values()))
