import pytest

from expertise.errors import Refusal
from expertise.models.records import Publication
from search.index.sweeping import update_index
from search.reviewers import find_reviewers
from tests.search.faculty import add_researcher

MANUSCRIPT = "Remote sensing from orbit. We count trees and map soil erosion by remote sensing."


def find(study, manuscript=MANUSCRIPT, authors="", area=""):
    update_index(study)
    return find_reviewers(study, manuscript, authors, area)


def names(found):
    return [hit.entry["title"] for hit in found.hits]


def test_the_closest_work_comes_first_with_its_evidence(study, faculty):
    found = find(study)
    assert names(found) == ["Bruno Lima", "Clara Quiet", "Ana Conceição"]
    assert [claim.text for claim in found.hits[0].tags] == ["remote sensing", "soil erosion"]
    assert found.hits[0].papers[0].title == "Remote sensing of soil erosion"
    assert names(find(study, area="Agronomy")) == ["Ana Conceição"]


@pytest.mark.parametrize(
    "typed", ["Bruno Lima", "LIMA, B.", "B. Lima", "Lima BF", "Bruno Lima¹*", "Bruno F. Lima", "Bruno Faria de Lima"]
)
def test_an_author_is_left_out_however_the_name_is_written(study, faculty, typed):
    found = find(study, authors=typed)
    assert (found.authors, found.unknown) == (["Bruno Lima"], [])
    assert "Bruno Lima" not in names(found)


@pytest.mark.parametrize(
    "typed", ["Bruno Lima, Clara Quiet", "Bruno Lima and Clara Quiet", "Lima, B.; Quiet, C.", "Lima, B., Quiet, C."]
)
def test_authors_may_be_pasted_as_a_byline(study, faculty, typed):
    found = find(study, authors=typed)
    assert (found.authors, found.unknown) == (["Bruno Lima", "Clara Quiet"], [])


def test_co_authors_are_flagged_and_strangers_named(study, faculty):
    add_researcher(study, "Eva Dias", [Publication.objects.get(title="Counting trees from orbit")])
    found = find(study, authors="Eva Dias\nNuno Lima")
    assert found.unknown == ["Nuno Lima"]
    assert [hit.warning for hit in found.hits] == ["Wrote 1 publication with an author", "", ""]


def test_a_rejected_tag_does_not_make_a_reviewer(study):
    add_researcher(study, "Ana Reis", ["Rain"], grades={"remote sensing": 2})
    assert names(find(study)) == []


@pytest.mark.parametrize(("manuscript", "message"), [("of the 12", "Paste a title"), ("soil " * 3000, "the limit is")])
def test_too_little_or_too_much_is_refused(study, manuscript, message):
    with pytest.raises(Refusal, match=message):
        find(study, manuscript)
