import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommenders.terms import terms


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Computação", "COMPUTACAO"),
        ("computação", "computac\u0327a\u0303o"),
        ("redes neurais", "rede neural"),
        ("aplicações", "aplicação"),
        ("imagens", "imagem"),
        ("case studies", "Case-Study"),
        ("processes", "process"),
        ("viruses", "virus"),
        ("databases", "database"),
        ("analyses", "analysis"),
        ("learning to rank", "learning rank"),
        ("Łukasz Møller", "lukasz moller"),
        ("Straße", "STRASSE"),
        ("ﬁeld", "field"),
    ],
)
def test_spellings_of_one_thing_have_the_same_terms(one, other):
    assert terms(one) == terms(other) != []


def test_programming_languages_stay_apart():
    assert terms("C, C++ and C#; a+b") == ["c", "c++", "c#", "b"]


def test_unspaced_scripts_are_searchable_by_character():
    assert terms("机器学习 AI") == ["机", "器", "学", "习", "ai"]


@settings(derandomize=True, max_examples=300)
@given(st.text())
def test_a_term_never_holds_the_syntax_of_a_text_search_query(text):
    assert not set("".join(terms(text))) & set(" \t\n\0'\"\\:&|!()<>*")
