import pytest
from django.urls import reverse

from expertise.models.studies import Study
from judging.models.pools import Pool
from tests.judged_studies import judge


@pytest.fixture
def url(study, add_people, generate):
    add_people(0, 3)
    generate(pool_size=200)
    return reverse("profile", args=[study.slug, study.researchers.get(key="r0").id])


def top(response):
    return [tag.text for tag, _ in response.context["top"]]


def test_a_span_has_its_own_topics_and_papers(console, url):
    early, late = console.get(url, {"last": 2006}), console.get(url, {"first": 2007})
    assert "soil erosion" in top(early)[:2] and "cover crops" not in top(early)
    assert "cover crops" in top(late)[:2] and "soil erosion" not in top(late)
    assert {year for _, papers in late.context["top"] for _, year in papers} == set(range(2007, 2013))
    assert "No topic comes from these years." in console.get(url, {"last": 1990}).text


def test_the_timeline_tells_rising_from_fading(console, url):
    timeline = console.get(url).context["timeline"]
    groups = {name: {row.text: [papers for papers, _ in row.cells] for row in rows} for name, rows in timeline.groups}
    assert groups["Rising"]["cover crops"] == [0, 0, 0, 2, 2, 2]
    assert groups["Fading"]["soil erosion"] == [2, 2, 2, 0, 0, 0]
    assert groups["Steady"]["soil science"] == timeline.papers == [2] * 6


@pytest.mark.parametrize(
    ("query", "message"),
    [({"first": "soon"}, "Enter a whole number."), ({"first": 2010, "last": 2002}, "must not come before the first")],
)
def test_a_mistaken_span_is_explained_and_the_whole_career_shown(console, url, query, message):
    response = console.get(url, query)
    assert message in response.text
    assert top(response) == top(console.get(url))


def test_there_is_no_profile_before_a_generation_nor_through_another_study(study, admin, add_people, console):
    add_people(0)
    other, person = Study.objects.create(slug="other"), study.researchers.get().id
    other.admins.add(admin)
    assert "There is no profile yet." in console.get(reverse("profile", args=[study.slug, person])).text
    assert console.get(reverse("profile", args=[other.slug, person])).status_code == 404


def test_in_a_browser(console_page, live_server, url, assert_accessible):
    judge(Pool.objects.get(researcher__key="r0"), {"water retention": 4, "soil science": 2})
    console_page.goto(live_server.url + url)
    assert console_page.locator(".top summary").first.inner_text().startswith("water retention Highly relevant")
    assert "soil science" not in console_page.locator(".cloud li").all_inner_texts()
    console_page.locator(".top summary").first.click()
    assert_accessible(console_page)
    console_page.get_by_role("link", name="2011–12").click()
    assert "From 2 publications" in console_page.inner_text("main")
