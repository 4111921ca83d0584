import pytest

from recommenders.fusion.duplicates import Phrase, distinct_places


def kept(*texts, uses=(1, 1)):
    def phrase(text, occurrences):
        content = [word not in ("of", "de", "a", "e") for word in text.split()]
        return Phrase(text.split(), content, occurrences, english=text.isascii() and " de " not in text)

    return [texts[place] for place in distinct_places(map(phrase, texts, uses))]


@pytest.mark.parametrize(
    "pair",
    [
        ("natural language processing", "NLP"),
        ("Internet of Things", "IoT"),
        ("human-computer interaction", "HCI"),
        ("educação a distância", "EaD"),
        ("convolutional neural network", "CNNs"),
        ("information visualization", "InfoVis"),
        ("data visualization", "data visualisation"),
        ("topic models", "topic modelling"),
        ("trabalho e educação", "educação e trabalho"),
        ("trabalho docente", "trabaho docente"),
        ("artificial intelligence", "inteligência artificial"),
        ("gerência de redes", "gerenciamento de redes"),
        ("Petri nets", "redes de Petri"),
        ("data mining", "mineração de dados"),
        ("magnetoencephalography", "MEG"),
        ("dimension reduction", "dimensionality reduction"),
    ],
)
def test_the_second_spelling_of_one_thing_is_dropped(pair):
    assert kept(*pair) == [pair[0]]
    assert kept(*reversed(pair)) == [pair[1]]


@pytest.mark.parametrize(
    "pair",
    [
        ("machine learning", "markup languages"),
        ("microeconomics", "macroeconomics"),
        ("hypertension", "hypotension"),
        ("cryptography", "cryptocurrency"),
        ("edge computing", "mobile edge computing"),
        ("ensino de física", "ensino de química"),
        ("communication", "community"),
    ],
)
def test_different_things_stay(pair):
    assert kept(*pair) == list(pair)


def test_a_word_goes_only_if_a_listed_phrase_accounts_for_it():
    assert kept("Internet of Things", "things", uses=(9, 10)) == ["Internet of Things"]
    assert kept("network security", "security", uses=(3, 10)) == ["network security", "security"]
