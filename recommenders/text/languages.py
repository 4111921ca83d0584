"""The language of each of a researcher's texts."""

import re
import runpy
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import takewhile
from pathlib import Path

import numpy as np
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from recommenders.text.word_classes import LANGUAGES

# Words that one of `LANGUAGES` has and the other two lack, and what each counts for. It takes 2 to settle a text:
# those that count for 1 are also words elsewhere ("do" is Polish too, "el" Catalan, "um" German).
_MARKERS = [
    ("en", 2, "the of and with for from using by to on its towards through"),
    ("pt", 2, "uma ao à às com pelo pela"),
    ("pt", 1, "do da dos em um na nas"),
    ("es", 2, "hacia"),
    ("es", 1, "el los las y"),
]
_MARKED = {word: (language, weight) for language, weight, words in _MARKERS for word in words.split()}
_MARKED_ENDINGS = {"ção": ("pt", 2), "ões": ("pt", 2), "ión": ("es", 2)}
# How much likelier, in log odds, a text must look in another language than in one that its author is known to use.
_HABIT = 12.0
_SAMPLE = 200
_FOREIGN = re.compile(r"[^\x00-\x7f\u2010-\u2026]|(?<![\w-])(?!in|an|at|is|as|or|via|a\b)[a-z]{1,3} ")
# The languages that both the classifier and spaCy know, but for small ones that short texts are often mistaken for.
_OTHERS = """
    ar bg bn ca cs da de el et fa fi fr he hi hr hu id it ja ko lt lv nl no pl ro ru sk sl sr sv ta th tr uk ur vi zh
"""
OTHERS = _OTHERS.split()


def weigh_marker(word: str) -> list[int]:
    """What a lower-case word counts for toward each of `LANGUAGES`."""
    return _weights(*(_MARKED.get(word) or _MARKED_ENDINGS.get(word[-3:], ("", 0))))


@cache
def _weights(marked: str, weight: int) -> list[int]:
    return [weight * (language == marked) for language in LANGUAGES]


def choose_languages(texts: Sequence[str], markers: np.ndarray, declared: str) -> list[str]:
    """`markers` has each text's sum of `weigh_marker`, which settles most of them.

    The rest are short, so the classifier leans on the declared language and on those of the author's other texts.
    """
    names = list(LANGUAGES)
    best, lead = markers.argmax(axis=1).tolist(), (2 * markers.max(axis=1) - markers.sum(axis=1)).tolist()
    chosen = [names[column] if by >= 2 else "" for column, by in zip(best, lead, strict=True)]
    unsettled = {place: texts[place][:_SAMPLE].lower() for place, language in enumerate(chosen) if not language}
    if declared in ("", "en") and chosen.count("en") >= 0.6 * len(texts) and not set(chosen) - {"", "en"}:
        # An English writer's text with no short word has no other language's stop word either.
        unsettled = {place: text for place, text in unsettled.items() if _FOREIGN.search(text)}
    odds = {place: _likeliest(text) for place, text in unsettled.items()}
    votes = Counter(filter(None, chosen))
    votes.update(next(iter(odds[place])) for place, text in unsettled.items() if text.count(" ") >= 3)
    usual = {language for language, count in votes.items() if count * 10 >= votes.total()} | {declared or "en"}
    for place, scores in odds.items():
        chosen[place] = max(scores, key=lambda language: scores[language] + _HABIT * (language in usual))
    return [language or "en" for language in chosen]


@lru_cache(maxsize=100_000)
def _likeliest(text: str) -> dict[str, float]:
    """Log odds, best first, of the languages that a habit could bring to the top."""
    ranked = _classifier().rank(text)
    if ranked[0][1] == ranked[-1][1]:  # It holds nothing that the classifier knows.
        return {"en": 0.0}
    return dict(takewhile(lambda item: item[1] >= ranked[0][1] - _HABIT, ranked))


@cache
def _classifier() -> LanguageIdentifier:
    classifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    classifier.set_languages([*LANGUAGES, *OTHERS])
    return classifier


@cache
def stop_words(language: str) -> frozenset[str]:
    """spaCy's stop words for a language that has no word classes here, with the commonest English ones."""
    # Run as a file: importing it would build the language's whole tokenizer, at up to a second a language.
    folder = Path(str(distribution("spacy").locate_file("spacy/lang"))) / ("nb" if language == "no" else language)
    listed = runpy.run_path(str(folder / "stop_words.py"))["STOP_WORDS"]
    return frozenset(listed) | {"the", "of", "and", "with", "for"}
