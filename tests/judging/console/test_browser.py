from django.test import Client
from playwright.sync_api import expect

from judging.mail.delivery import deliver
from judging.models.invitations import Invitation
from judging.models.pools import Judgment
from tests.invitees import Tab, add_invitee

PAGES = ["", "researchers/", "mail/", "responses/", "exports/", "mail/texts/reminder/pt/"]
SETTINGS = ["settings/", "settings/admins/", "settings/log/", "settings/delete/"]


def test_an_admin_invites_a_selection_and_every_page_is_accessible(
    console_page, live_server, study, smtp, assert_accessible
):
    page, home = console_page, f"{live_server.url}/studies/soil/"
    people = [add_invitee(study, key, tags=12, area="Soil") for key in ("ana", "bo", "cy")]
    smtp.at_recipient = lambda address: "550 5.1.1 User unknown" if address.startswith("cy") else None
    page.goto(f"{home}researchers/")
    page.check("[data-selects]")
    page.click("text=Invite the selected")
    assert_accessible(page)
    page.click("text=Send the invitations")
    expect(page.locator(".notice.success")).to_have_text("Invitations put in the outbox: 3.")
    deliver()
    assert list(smtp.counts) == ["ana@example.org", "bo@example.org"]

    tab = Tab(Client(), people[0])
    tab.submit("finish", dict.fromkeys(tab.names, 4))
    Invitation.objects.update(comment="Thanks", missing_tags=["tillage"])
    person = f"researchers/{people[0].researcher_id}/"
    for path in [*PAGES, *SETTINGS, person, f"{person}preview/", f"{person}preview/?tags"]:
        assert page.goto(home + path).ok
        assert_accessible(page)

    page.keyboard.press("1")
    page.locator("[name=evidence]").first.click()
    expect(page.locator(".evidence")).to_contain_text("Paper 0")
    assert set(Judgment.objects.values_list("grade", flat=True)) == {4}

    page.goto(home + person)
    page.click("text=Show their link")
    expect(page.locator("code")).to_contain_text(people[0].path)
    assert_accessible(page)

    for path in ["/", "/password/", "/sign-in/", "/welcome/x/y/"]:
        page.goto(live_server.url + path)
        assert_accessible(page)
