import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommenders.normal_form import tag_id
from tests.bibliographies import paper, profile_of


@pytest.mark.parametrize(
    "spellings",
    [
        ["Multi-Agent Systems", "multi agent system", "multiagent systems", "MULTI‐AGENT SYSTEM"],
        ["ontology", "Ontologies"],
        ["time series analysis", "time-series analyses"],
        ["Alzheimer's disease", "Alzheimer’s disease", "Alzheimer disease"],
        ["redes neurais artificiais", "Rede Neural Artificial"],
        ["aplicações móveis", "aplicação móvel", "aplicacao movel"],
        ["redes sociales", "red social"],
        ["educação", "educac\u0327a\u0303o"],
        ["ﬁnite ﬁelds", "finite field"],
    ],
)
def test_variants_are_one_tag(spellings):
    assert len(set(map(tag_id, spellings))) == 1


@pytest.mark.parametrize(
    "words",
    [
        ["universe", "university", "universal"],
        ["statistic", "statistics"],
        ["país", "pais", "pai"],
        ["C", "C++", "C#"],
        ["AIDS", "aid"],
        ["news", "new"],
        ["learning", "learner"],
        ["Web 2.0", "Web 3.0"],
    ],
)
def test_different_words_stay_apart(words):
    assert len(set(map(tag_id, words))) == len(words)


def test_ids_do_not_change_within_a_version():
    assert tag_id("multi-agent systems") == "t1-a2d36a62694be02b"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text("abcsé ÁSİßçã-'’.,/&+2网", max_size=25), min_size=1, max_size=4))
def test_a_tags_text_leads_back_to_its_id(texts):
    profile = profile_of(*(paper(text, keywords=[text]) for text in texts))
    assert {identifier: tag_id(tag.text) for identifier, tag in profile.tags.items()} == {t: t for t in profile.tags}
