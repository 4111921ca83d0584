"""The judging page in Chromium. Each time, the export must equal what was clicked."""

from datetime import date
from random import Random

import pytest
from playwright.sync_api import expect

from judging.models.pools import Pool
from judging.revoking import revoke_link
from tests.invitees import add_invitee, stored_grades

CHOICES = dict(zip((f"topic {number}" for number in range(60)), Random(1).choices([1, 2, 3, 4], k=60), strict=True))
expect.set_options(timeout=30_000)


@pytest.fixture
def link(live_server, study):
    return live_server.url + add_invitee(study, tags=60).path


@pytest.fixture
def device(browser):
    """Opens a page in a browser of its own."""
    contexts = []

    def new(**options):
        contexts.append(browser.new_context(**options))
        return contexts[-1].new_page()

    yield new
    for context in contexts:
        context.close()


def begin(page, link):
    page.goto(link)
    if page.locator("[name=start]").count():
        page.click("[name=start]")
    page.wait_for_selector(".tag")
    page.wait_for_load_state()
    return page


def radio(page, number, grade):
    return page.locator(".tag").nth(number).locator(f"[value='{grade}']")


def expect_saved(page):
    expect(page.locator("#status")).to_have_text("Saved")


def test_by_keyboard_alone(page, link, study):
    page.goto(link)
    while page.evaluate("document.activeElement.name") != "start":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_selector(".tag:focus")
    for key in ["4", "4", "ArrowUp", "0", "ArrowDown", "ArrowUp", "ArrowUp"]:
        page.keyboard.press(key)
    expect_saved(page)
    assert stored_grades(study) == {"topic 0": 4}

    for grade in CHOICES.values():
        box = page.locator(".tag:focus").bounding_box()
        assert 0 <= box["y"] < box["y"] + box["height"] <= page.locator(".dock").bounding_box()["y"] + 1
        page.keyboard.press(str(grade))
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Thank you. Here is your profile.")
    assert (stored_grades(study), Pool.objects.finished().count()) == (CHOICES, 1)


def test_by_touch_on_a_small_phone(device, link, study):
    phone = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
    page = begin(device(**phone, reduced_motion="reduce"), link)
    radio(page, 0, 1).scroll_into_view_if_needed()
    for number, grade in enumerate(CHOICES.values()):
        # A finger does not scroll for itself: each tap must have brought the next tag into view, uncovered.
        box = radio(page, number, grade).bounding_box()
        assert min(box["width"], box["height"]) >= 44
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator("#rated")).to_have_text(str(number + 1))
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.tap("[name=finish]")
    page.wait_for_url("**/profile/")
    assert stored_grades(study) == CHOICES


def test_without_javascript(device, link, study):
    page = begin(device(java_script_enabled=False), link)
    radio(page, 0, 2).check()
    page.keyboard.press("Enter")
    expect_saved(page)
    assert stored_grades(study) == {"topic 0": 2}
    page.locator("[name=clear]").first.click()
    expect(page.locator("#rated")).to_have_text("0")
    for number, grade in enumerate(CHOICES.values()):
        radio(page, number, grade).check()
    page.click("[name=finish]")
    page.wait_for_url("**/profile/")
    assert stored_grades(study) == CHOICES


def test_ratings_made_offline_outlive_the_tab(page, link, study, monkeypatch):
    # A closing tab's last request slips past the browser's pretence of being offline, so the server refuses it.
    monkeypatch.setattr("judging.form.views.autosave.MOST_RATINGS", 0)
    begin(page, link).context.set_offline(True)
    page.keyboard.type("4321")
    expect(page.locator("#status")).to_have_text("Not sent yet. Kept on this device.")
    page.close()
    page.context.new_page().wait_for_timeout(1000)
    assert stored_grades(study) == {}

    monkeypatch.undo()
    page.context.set_offline(False)
    again = begin(page.context.new_page(), link)
    expect_saved(again)
    expect(again.locator(".tag:focus legend")).to_have_text("topic 4")
    assert stored_grades(study) == {"topic 0": 4, "topic 1": 3, "topic 2": 2, "topic 3": 1}


def test_finishing_offline_waits_for_the_connection(page, link, study):
    begin(page, link).context.set_offline(True)
    page.keyboard.type("".join(map(str, CHOICES.values())))
    page.click("[name=finish]")
    expect(page.locator("#status")).to_contain_text("We will finish")
    page.context.set_offline(False)
    page.wait_for_url("**/profile/")
    assert stored_grades(study) == CHOICES


@pytest.mark.parametrize("reply", [{"status": 500, "body": "<h1>Error"}, {"status": 200, "json": {"login": "wifi"}}])
def test_saved_shows_only_after_our_own_commit(page, link, study, reply):
    begin(page, link).route("**/ratings", lambda route: route.fulfill(**reply))
    page.keyboard.press("3")
    expect(page.locator("#status")).to_contain_text("Not sent yet")
    page.unroute("**/ratings")
    expect_saved(page)
    assert stored_grades(study) == {"topic 0": 3}


def test_two_devices_agree_whatever_their_clocks(device, link, study):
    ahead, behind = device(), device()
    ahead.clock.set_system_time("2040-01-01")
    behind.clock.set_system_time("2001-01-01")
    begin(ahead, link), begin(behind, link)
    ahead.keyboard.type("44")
    expect_saved(ahead)
    behind.wait_for_timeout(1500)
    behind.keyboard.press("1")
    expect_saved(behind)
    for page in (ahead, behind):
        page.evaluate("dispatchEvent(new Event('focus'))")
        expect(radio(page, 0, 1)).to_be_checked()
        expect(radio(page, 1, 4)).to_be_checked()
    ahead.click("[name=finish]")
    ahead.click("text=Finish anyway")
    ahead.wait_for_url("**/profile/")
    assert stored_grades(study) == {"topic 0": 1, "topic 1": 4}


def test_a_page_left_open_for_a_week_still_saves(page, link, study):
    page.clock.install()
    begin(page, link).clock.fast_forward(7 * 24 * 3600 * 1000)
    page.context.clear_cookies()
    page.keyboard.press("2")
    expect_saved(page)
    assert stored_grades(study) == {"topic 0": 2}


def test_a_revoked_page_never_says_saved(page, link, study):
    begin(page, link)
    revoke_link(Pool.objects.get().researcher.invitation, "test")
    page.keyboard.press("2")
    expect(page.locator("#status")).to_have_text("Not saved. Please reload the page.")
    assert stored_grades(study) == {}


@pytest.mark.parametrize("language", ["en", "pt"])
def test_every_page_of_a_researcher_is_accessible(page, live_server, study, assert_accessible, settings, language):
    settings.EMAIL_HOST, study.public_directory, study.contact = "127.0.0.1", True, "office@example.org"
    study.save()
    invitation = add_invitee(study, tags=["soil", "pneumonoultramicroscopicsilicovolcanoconiosis"], language=language)
    link = live_server.url + invitation.path
    page.goto(link)
    assert_accessible(page)
    begin(page, link).keyboard.press("4")
    page.click("[name=evidence]")
    expect(page.locator(".evidence")).to_contain_text("Paper 0 (2020)")
    assert_accessible(page)
    for address in ["**/r/*/", "**/profile/"]:
        with page.expect_navigation(url=address):
            page.click("[name=finish]")
        assert_accessible(page)
    for path in [f"{invitation.path}withdraw/", invitation.unsubscribe_path, "/lost-link/", "/r/x", "/nowhere"]:
        page.goto(f"{live_server.url}{path}?language={language}")
        assert_accessible(page)
    study.closes_on = date(2020, 1, 1)
    for change in (study.save, lambda: revoke_link(invitation, "test")):
        change()
        page.goto(link)
        assert_accessible(page)


def test_the_pages_for_a_pool_or_a_person_that_is_gone_are_accessible(page, live_server, study, assert_accessible):
    link = live_server.url + add_invitee(study).path
    begin(page, link).evaluate("document.querySelector('.tag input').name = 't999999999'")
    page.evaluate("document.querySelector('.tag input').checked = true; document.querySelector('#tags').submit()")
    expect(page.locator("h1")).to_have_text("This page was out of date")
    assert_accessible(page)
    Pool.objects.all().delete()
    page.goto(link)
    expect(page.locator("h1")).to_have_text("There are no tags for you yet")
    assert_accessible(page)
    page.goto(f"{link}withdraw/")
    page.click("[name=withdraw]")
    expect(page.locator("h1")).to_have_text("Your data has been erased")
    assert_accessible(page)
