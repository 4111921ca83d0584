"""Tags that say one thing: "NLP" and its expansion, "topic models" and "topic modelling", "A and B" and "B and A"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from recommenders.normal_form import normal_words, without_accents

# A word that a listed phrase accounts for nearly every use of adds nothing: "things" after "Internet of Things".
ACCOUNTED_FOR = 0.8
_ENDING = re.compile(
    r"""(?<=....)(?: (?:is)?a?(?:tion|cao|cion)(?:al)? | ativ[aeo] | ical | ic[aos]? | ing | mento? | (?:al)?ity
        | (?:al)?idad | i?al | e[rd] | ia | [aeoy] )$""",
    re.VERBOSE,
)
_DOUBLED = re.compile(r"([a-z])\1")
_HUMP = re.compile(r"[A-Z][a-z]{2,}")
_SPELLINGS = [("z", "s"), ("ph", "f"), ("th", "t"), ("our", "or"), ("tre", "ter"), ("pt", "t"), ("ct", "t")]
LONG_STEM = 6


class Phrase(NamedTuple):
    words: Sequence[str]  # as written
    content: Sequence[bool]  # False for a stop word
    occurrences: int


class _Word(NamedTuple):
    stems: tuple[str, ...]
    initials: str
    abbreviates: str  # the initials or first syllables that it could stand for


def distinct_places(phrases: Iterable[Phrase]) -> Iterator[int]:
    """The places of the phrases that do not repeat an earlier one."""
    meanings: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)  # sorted stems, by their first letters
    expansions: set[str] = set()
    abbreviations: set[str] = set()
    uses_in_phrases: dict[str, int] = {}
    for place, phrase in enumerate(phrases):
        words = [_study(word) for word in phrase.words]
        content = [word for word, counts in zip(words, phrase.content, strict=True) if counts] or words
        stems = [stem for word in content for stem in word.stems]
        meaning = sorted(set(stems))
        similar = meanings[tuple([stem[:3] for stem in meaning])]
        if any(all(map(_alike, meaning, other)) for other in similar):
            continue
        if len(stems) == 1:
            accounted_for = uses_in_phrases.get(stems[0], 0) >= ACCOUNTED_FOR * phrase.occurrences
            if accounted_for or words[0].abbreviates in expansions:
                continue
            abbreviations.add(words[0].abbreviates)
        else:
            short_forms = {"".join(word.initials for word in each) for each in (words, content)}
            short_forms.add(" ".join(stem[:3] for stem in stems))
            if short_forms & abbreviations:
                continue
            expansions |= short_forms
            uses_in_phrases |= {stem: max(uses_in_phrases.get(stem, 0), phrase.occurrences) for stem in stems}
        similar.append(meaning)
        yield place


@lru_cache(maxsize=100_000)
def _study(word: str) -> _Word:
    parts = [without_accents(part) for part in normal_words(word)] or [word]
    humps = _HUMP.findall(word)
    if len(humps) > 1:
        abbreviates = " ".join(hump[:3].lower() for hump in humps)
    elif word[1:] != word[1:].lower() or len(word) < 4:
        abbreviates = without_accents(word.removesuffix("s").lower())
    else:
        abbreviates = ""
    return _Word(tuple(map(_stem, parts)), "".join(part[:1] for part in parts), abbreviates)


def _stem(word: str) -> str:
    """Coarse on purpose: it joins British and American spellings, and many English and Portuguese cognates."""
    for spelling, plain in _SPELLINGS:
        word = word.replace(spelling, plain)
    return _ENDING.sub("", _DOUBLED.sub(r"\1", word), count=1)


def _alike(one: str, other: str) -> bool:
    """The same stem, or a long one with a letter dropped or two swapped."""
    short, long = sorted((one, other), key=len)
    if one == other or len(short) < LONG_STEM or not long.isalpha():
        return one == other
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    return short[at:] in (long[at + 1 :], long[at : at + 2][::-1] + long[at + 2 :])
