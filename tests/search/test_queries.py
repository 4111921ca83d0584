from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from expertise.errors import Refusal
from search.claims import Claims, suggest_tags
from search.experts import find_experts
from search.hits import highlight
from search.index.sweeping import update_index
from search.publications import find_publications
from search.queries import Query
from search.reviewers import find_reviewers


def test_words_phrases_and_exclusions():
    query = Query.parse('Multi-agent “soil erosion” of -zebra -"red clay"')
    assert query.units == [("multi",), ("agent",), ("soil", "erosion")]
    assert query.excluded == [("zebra",), ("red", "clai")]


@pytest.mark.parametrize(
    ("typed", "message"),
    [("the of", "Type a word"), ("-zebra", "Type a word"), ("x" * 501, "500 characters"), ("ab " * 31, "30 words")],
)
def test_what_cannot_be_searched_is_refused(typed, message):
    with pytest.raises(Refusal, match=message):
        Query.parse(typed)


def test_highlighting_keeps_text_as_text():
    assert highlight('<b>Solos</b> & "água"', {"solo", "agua"}) == (
        "&lt;b&gt;<mark>Solos</mark>&lt;/b&gt; &amp; &quot;<mark>água</mark>&quot;"
    )


PIECES = st.sampled_from([*"'\"\\:&|!()<->*%_ \n“”#+ß½ﬁİ中ํ\u0301", "soil", "zebra", "c++", " -", ":*"])


@settings(max_examples=120, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(PIECES | st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=12).map("".join))
def test_anything_typed_gives_results_or_a_refusal(study, faculty, typed):
    update_index(study)
    assert len(suggest_tags(Claims(study.id), typed)) <= 8
    with suppress(Refusal):
        assert len(find_reviewers(study, typed, typed).hits) <= 4
    with suppress(Refusal):
        assert find_experts(study, Query.parse(typed)).total <= 4
        assert find_publications(study, Query.parse(typed)).total <= 8
