import pytest
from playwright.sync_api import expect

from expertise.models.studies import Study
from search.index.sweeping import update_index
from search.models import Experiment, Listing
from tests.search.faculty import add_pythons

ROWS = ".hits > li"


@pytest.fixture
def results(console_page, live_server, study):
    """The page after a search, with herpetologists and programmers by turns."""
    add_pythons(study)
    console_page.goto(f"{live_server.url}/studies/soil/search/")
    console_page.get_by_label("Topic or name").fill("python")
    console_page.keyboard.press("Enter")
    expect(console_page.locator(ROWS)).to_have_count(24)
    console_page.wait_for_load_state()
    return console_page


def kinds(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    return "".join(name[0] for name in page.locator(f"{ROWS} h3").all_inner_texts())


def test_a_click_reorders_what_is_below_and_keeps_one_s_place(results):
    assert kinds(results) == "HP" * 12
    button = results.get_by_role("button", name="Relevant: Programmer 09", exact=True)
    button.scroll_into_view_if_needed()
    place = button.bounding_box()
    button.click()
    assert kinds(results) == "HP" * 5 + "P" * 7 + "H" * 7
    assert button.bounding_box() == pytest.approx(place, abs=1)
    expect(button).to_be_focused()
    expect(button).to_have_attribute("aria-pressed", "true")
    expect(results.get_by_role("status")).to_contain_text("1 relevant, 0 not relevant.")

    results.reload()
    assert kinds(results) == "HP" * 5 + "P" * 7 + "H" * 7
    results.get_by_role("button", name="Undo").click()
    assert kinds(results) == "HP" * 12
    expect(button).to_have_attribute("aria-pressed", "false")


def test_keys_mark_reorder_and_undo(results):
    results.keyboard.type("njy")
    assert kinds(results) == "HP" + "P" * 11 + "H" * 11
    results.keyboard.type("r")
    assert kinds(results) == "P" * 12 + "H" * 12
    results.keyboard.type("uuu")
    assert (kinds(results), Listing.objects.get().marks) == ("HP" * 12, {})


def test_typing_in_the_search_box_marks_nothing(results):
    results.get_by_label("Topic or name").press_sequentially(" yn")
    assert (kinds(results), Listing.objects.get().marks) == ("HP" * 12, {})


def test_a_mark_that_was_not_saved_is_not_shown_as_made(results):
    results.route("**/lists/*/", lambda route: route.abort())
    results.keyboard.type("y")
    expect(results.get_by_role("status")).to_contain_text("That was not saved")
    expect(results.locator("[aria-pressed=true]")).to_have_count(0)


def test_marking_works_without_javascript(results, browser):
    with browser.new_context(java_script_enabled=False, storage_state=results.context.storage_state()) as context:
        (plain := context.new_page()).goto(results.url)
        with plain.expect_navigation():
            plain.get_by_role("button", name="Relevant: Programmer 01", exact=True).click()
        assert kinds(plain) == "HP" + "P" * 11 + "H" * 11


def test_the_experiment_from_labels_to_curves_and_qrels(results, assert_accessible):
    assert_accessible(results)
    results.get_by_role("button", name="Label the whole list").click()
    expect(results.locator("h1")).to_have_text("Label “python”")
    results.wait_for_load_state()
    assert_accessible(results)
    results.keyboard.type("ny" * 12)
    results.get_by_role("button", name="See the curves").click()
    expect(results.locator(".curves polyline")).to_have_count(4)
    assert sum(Experiment.objects.get().labels.values()) == 12
    assert_accessible(results)
    with results.expect_download() as download:
        results.get_by_role("link", name="Download qrels").click()
    assert [line[-1] for line in download.value.path().read_text().splitlines()] == ["0", "1"] * 12
    results.get_by_role("link", name="Experiments").click()
    assert_accessible(results)


def test_an_admin_goes_from_reviewers_to_a_person_to_a_tag(console_page, live_server, faculty, assert_accessible):
    page = console_page
    page.goto(f"{live_server.url}/studies/soil/search/")
    assert_accessible(page)
    page.get_by_role("link", name="Reviewers").click()
    page.get_by_label("Title and abstract").fill("Counting trees by remote sensing")
    page.get_by_role("button", name="Find reviewers").click()
    expect(page.locator(f"{ROWS} h3").first).to_have_text("Bruno Lima")
    assert_accessible(page)
    page.get_by_role("link", name="Bruno Lima").click()
    expect(page.locator(f"{ROWS} h3")).to_have_text(["Clara Quiet", "Ana Conceição"])
    assert_accessible(page)
    page.get_by_role("link", name="soil erosion").first.click()
    expect(page.locator("tbody th")).to_have_count(3)
    assert_accessible(page)
    page.get_by_role("link", name="Search publications for it").click()
    expect(page.locator(ROWS)).to_have_count(3)
    assert_accessible(page)


def test_a_visitor_finds_an_expert(page, live_server, study, faculty, assert_accessible):
    Study.objects.update(public_directory=True)
    update_index(study)
    page.goto(f"{live_server.url}/directory/soil/")
    assert_accessible(page)
    page.get_by_label("Topic or name").fill("remo")
    expect(page.locator("datalist option")).to_have_attribute("value", "remote sensing")
    page.get_by_label("Topic or name").fill("remote sensing")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(f"{ROWS} h3")).to_have_text(["Bruno Lima"])
    for link in ("Bruno Lima", "soil erosion", "Topics"):
        page.get_by_role("link", name=link).first.click()
        expect(page.locator("h1")).to_have_text(link)
        assert_accessible(page)
