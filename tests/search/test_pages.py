import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from expertise.models.studies import Study
from recommenders.normal_form import tag_id
from search.directory import Directory
from search.index.sweeping import update_index
from search.models import Listing
from tests.search.faculty import add_researcher

HOME = "/studies/soil/search/"
TAG = f"tags/{tag_id('soil erosion')}/"


def test_a_tag_s_page_ranks_its_people_and_leaves_out_those_who_rejected_it(console, study, faculty):
    add_researcher(study, "Eva Dias", grades={"Soil Erosions": 2})
    add_researcher(study, "Gil Mota", tags=["soil-erosion"])
    shown = console.get(HOME + TAG).context
    assert [(person.name, claim.standing) for person, claim in shown["page"]] == [
        ("Clara Quiet", "highly relevant"),
        ("Ana Conceição", "highly relevant"),
        ("Bruno Lima", "partly relevant"),
        ("Gil Mota", "generated"),
    ]
    assert (shown["tag"][1:], shown["approved"]) == (("soil erosion", 4), 3)
    assert [tag.text for tag in shown["related"]] == ["remote sensing"]
    assert [person.name for person, _ in console.get(HOME + TAG, {"area": "Zoology"}).context["page"]] == [
        "Clara Quiet"
    ]
    assert console.get(f"{HOME}tags/{tag_id('tropical storms')}/").status_code == 404


def test_similar_researchers_come_with_the_tags_that_they_share(console, faculty):
    neighbours = console.get(f"{HOME}researchers/{faculty['Bruno'].id}/").context["neighbours"]
    assert [(person.name, [claim.text for claim in shared]) for person, shared in neighbours] == [
        ("Clara Quiet", ["remote sensing", "soil erosion"]),
        ("Ana Conceição", ["soil erosion"]),
    ]


def test_a_study_with_nobody_or_no_publications_has_pages_too(console, study):
    assert "no researchers yet" in console.get(HOME).text
    assert console.post(f"{HOME}reviewers/", {"manuscript": "Soil"}).context["found"].hits == []
    eva = add_researcher(study, "Eva Dias")
    assert console.get(f"{HOME}researchers/{eva.id}/").context["neighbours"] == []
    assert "Nothing matches" in console.get(HOME, {"q": "soil", "source": "publications"}).text
    assert [hit.entry["id"] for hit in console.get(HOME, {"q": "eva"}).context["hits"]] == [eva.id]


def test_a_large_study_whose_index_is_behind_says_so(console, study, faculty, large):
    assert "is 0% through" in console.get(HOME, {"q": "soil"}).text
    update_index(study)
    assert "% through" not in console.get(HOME, {"q": "soil"}).text


def test_imported_text_stays_text(console, study):
    markup = "<img src=x>"
    paper = {"title": f"Gnus {markup}", "abstract": f"Gnus {markup}", "venue": markup}
    eva = add_researcher(study, f"Eva {markup}", [paper], tags=[f"gnus {markup}"], area=markup)
    paths = [f"?q=gnus {markup}", "?q=gnus&source=publications", f"researchers/{eva.id}/"]
    pages = [console.get(HOME + path) for path in [*paths, f"tags/{tag_id(f'gnus {markup}')}/"]]
    pages.append(console.post(f"{HOME}reviewers/", {"manuscript": f"</textarea>Gnus {markup}", "authors": markup}))
    assert [("&lt;img src=x&gt;" in page.text, "<img" in page.text) for page in pages] == [(True, False)] * 5


def test_another_study_s_things_are_not_found(console, study, admin, faculty):
    listing = console.get(HOME, {"q": "soil"}).context["listing"]
    labels = console.post(f"{HOME}lists/{listing.id}/", {"action": "experiment"}).url.removeprefix(HOME)
    Study.objects.create(slug="mine").admins.add(admin)
    study.admins.clear()
    for home in (HOME, "/studies/mine/search/"):
        for path in (TAG, f"researchers/{faculty['Ana'].id}/", labels, labels.replace("labels/", "export/qrels")):
            assert console.get(home + path).status_code == 404


@pytest.mark.parametrize(
    "path",
    [
        *(HOME + path for path in ("?q=soil", "?q=soil&source=publications", TAG, "researchers/{id}/")),
        *(f"/directory/soil/{path}" for path in ("", "?q=soil", "tags/", TAG, "people/{handle}/", "api/researchers")),
    ],
)
def test_the_number_of_queries_does_not_grow_with_the_study(console, study, faculty, path):
    Study.objects.update(public_directory=True)
    path = path.format(id=faculty["Ana"].id, handle=Directory(study).handle(faculty["Ana"].id))

    def queries():
        update_index(study)
        Listing.objects.all().delete()
        with CaptureQueriesContext(connection) as made:
            assert console.get(path).status_code == 200
        return len(made)

    few = queries()
    for n in range(12):
        add_researcher(study, f"Person {n}", [f"Soil erosion {n}"], grades={"soil erosion": 4}, listed=True)
    assert queries() == few
