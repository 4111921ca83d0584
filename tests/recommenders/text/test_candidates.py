import pytest

from recommenders.text import languages
from tests.bibliographies import paper, profile_of, scores


def candidates(text, source="title", **settings):
    record = paper("", keywords=text) if source == "keywords" else paper(**{source: text})
    return {tag.lower() for tag in profile_of(record, **settings).texts(f"tf-{source}")}


def test_ngrams_have_one_to_three_words():
    assert candidates("Soil carbon storage capacity") == {
        *("soil", "carbon", "storage", "capacity", "soil carbon", "carbon storage", "storage capacity"),
        *("soil carbon storage", "carbon storage capacity"),
    }


@pytest.mark.parametrize("mark", [". ", ", ", ": ", "; ", " - ", " (", "? ", " — "])
def test_no_ngram_crosses_punctuation(mark):
    assert candidates(f"Soil{mark}erosion") == {"soil", "erosion"}


def test_a_stop_word_may_be_only_inside():
    assert candidates("The quality of service") == {"quality", "service", "quality of service"}
    assert "learning to rank" in candidates("A survey on learning to rank")


def test_a_short_keyword_is_one_candidate_and_a_long_one_gives_its_ngrams():
    assert candidates(["soil erosion", "clay"], "keywords") == {"soil erosion", "clay"}
    long = {"soil", "erosion", "deserts", "soil erosion", "erosion in deserts"}
    assert candidates(["soil erosion in deserts"], "keywords") == long


def test_malformed_patterns_are_dropped():
    assert candidates("A proposal after executing") == {"proposal", "executing"}
    assert candidates("Efficient for large graphs") >= {"graphs", "large graphs"}
    assert candidates("We propose highly efficient indexes.", "abstract") == {"indexes", "efficient indexes"}


def test_a_studys_own_patterns_are_dropped_too():
    assert candidates("Quality of service", malformed_patterns=["NN-IN-NN"]) == {"quality", "service"}


@pytest.mark.parametrize(
    "text", ["C++", "Web 2.0", "peer-to-peer networks", "TCP/IP", "E. coli", "COVID-19", "1,4-dioxane", "3D printing"]
)
def test_technical_names_stay_whole(text):
    assert text in profile_of(f"A study of {text}").texts("tf-title")


def test_numbers_units_links_and_notices_are_no_tags():
    text = "The gyrotron at 170 GHz in 2019, at https://example.org/data. © 2019 Some Publisher. All rights reserved."
    assert candidates(text, "abstract") == {"gyrotron"}


def test_the_label_of_a_keyword_list_is_no_tag():
    assert candidates(["Index Terms—volume rendering", "I.3.6", "(e.g., the)"], "keywords") == {"volume rendering"}


def test_each_text_is_read_in_its_own_language():
    profile = profile_of(
        "Ensino de ciências por meio da música", "The design of cities", "Los bosques del sur y la sequía"
    )
    assert {tag.lower() for tag in profile.texts("tf-title")} == {
        *("ensino", "ciências", "ensino de ciências", "música", "design", "cities", "design of cities"),
        *("bosques", "sur", "bosques del sur", "sequía"),
    }


def test_a_saint_is_not_a_verb():
    assert "são paulo" in candidates("A população de São Paulo")
    assert candidates("Os rios são limites", language="pt") == {"rios", "limites"}


def test_a_stop_word_in_one_language_can_be_a_tag_in_another():
    assert "son" in candidates("The return of the son")
    assert "son" not in candidates("Los bosques son la solución")


@pytest.mark.parametrize(
    ("title", "wanted", "unwanted"),
    [
        ("Die Geschichte der Stadt und ihre Bedeutung für den Handel", "handel", {"der", "und", "für den handel"}),
        ("La qualité de l'eau dans les rivières de montagne", "eau", {"dans", "l'eau", "les rivières"}),
        ("Влияние климата на леса и почвы Сибири", "климата", {"на", "и почвы"}),
    ],
)
def test_other_languages_give_sensible_tags(title, wanted, unwanted):
    assert wanted in candidates(title)
    assert not unwanted & candidates(title)


def test_every_language_that_can_be_detected_has_stop_words():
    assert all(len(languages.stop_words(name)) > 20 for name in languages.OTHERS)


def test_variants_count_together_under_the_commonest_spelling():
    profile = profile_of("On neural networks", "On Neural-Network", "With neural networks", "On a neural network")
    assert scores(profile, "tf-title")[0] == ("neural networks", 4)


@pytest.mark.parametrize(
    ("titles", "shown"),
    [
        (["Repair of DNA", "DNA damage", "The dna of bees"], "DNA"),
        (["SOIL EROSION IN THE ALPS", "Soil Erosion In Spain", "Rates of soil erosion"], "soil erosion"),
        (["Bayesian Inference For Trees", "Trees under Bayesian priors and inference"], "Bayesian inference"),
        (["Políticas de educacao", "Uma nova educação", "Sobre a educacao"], "educação"),
        (["Studies of mRNA", "Decay Of mRNA"], "mRNA"),
        (["The promise of Machine Learning for farms", "A machine for learning"], "machine learning"),
    ],
)
def test_a_tag_is_shown_in_its_natural_case(titles, shown):
    assert shown in profile_of(*titles).texts("tf-title")
