"""Tags that say one thing: "NLP" and its expansion, "topic models" and "topic modelling", "A and B" and "B and A"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from recommenders.normal_form import normal_words, without_accents

# A word that a listed phrase accounts for nearly every use of adds nothing: "things" after "Internet of Things".
ACCOUNTED_FOR = 0.8
_ENDING = re.compile(
    r"""(?<=....)(?: (?:is)?a?(?:tion|cao|cion)(?:al)? | ativ[aeo] | ical | ic[aos]? | ing | i?a?mento? | (?:al)?ity
        | (?:al)?idad | i?al | e[rd] | ia | [aeoy] )$""",
    re.VERBOSE,
)
_DOUBLED = re.compile(r"([a-z])\1")
_HUMP = re.compile(r"[A-Z][a-z]{2,}")
_SPELLINGS = [("z", "s"), ("ph", "f"), ("th", "t"), ("our", "or"), ("tre", "ter"), ("pt", "t"), ("ct", "t")]
LONG_STEM, COGNATE, LONG_COMPOUND = 6, 5, 16


class Phrase(NamedTuple):
    words: Sequence[str]  # as written
    content: Sequence[bool]  # False for a stop word
    occurrences: int
    english: bool


class _Word(NamedTuple):
    stems: tuple[str, ...]
    initials: str
    abbreviates: str  # the initials or first syllables that it could stand for
    short_forms: set[str]  # what a long compound may be shortened to, as "electroencephalography" is to "EEG"


def distinct_places(phrases: Iterable[Phrase]) -> Iterator[int]:
    """The places of the phrases that do not repeat an earlier one."""
    listed = _Listed()
    return (place for place, phrase in enumerate(phrases) if listed.admit(phrase))


class _Listed:
    """The phrases so far, indexed by each way in which a later one could repeat them."""

    def __init__(self) -> None:
        self.stems: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)  # by their first letters
        self.short_forms: set[str] = set()
        self.abbreviations: set[str] = set()
        self.cognates: set[tuple[bool, int, str]] = set()  # whether in English, the number of stems, and a long one
        self.uses_in_phrases: dict[str, int] = {}

    def admit(self, phrase: Phrase) -> bool:
        words = [_study(word) for word in phrase.words]
        content = [word for word, counts in zip(words, phrase.content, strict=True) if counts] or words
        stems = [stem for word in content for stem in word.stems]
        meaning = sorted(set(stems))
        similar = self.stems[tuple([stem[:3] for stem in meaning])]
        if any(all(map(_alike, meaning, other)) for other in similar):
            return False
        short_forms = words[0].short_forms
        if len(stems) > 1:
            short_forms = {"".join([word.initials for word in each]) for each in (words, content)}
            short_forms.add(" ".join([stem[:3] for stem in stems]))
        cognates = [stem for stem in stems if len(stem) >= COGNATE] + ["".join([stem[:2] for stem in meaning])]
        if short_forms & self.abbreviations:
            return False
        if len(stems) == 1:
            accounted_for = self.uses_in_phrases.get(stems[0], 0) >= ACCOUNTED_FOR * phrase.occurrences
            if accounted_for or content[0].abbreviates in self.short_forms:
                return False
            self.abbreviations.add(content[0].abbreviates)
        else:
            # A translation, as far as spelling can tell: "Petri nets" and "redes de Petri".
            if any((not phrase.english, len(stems), cognate) in self.cognates for cognate in cognates):
                return False
            self.cognates.update((phrase.english, len(stems), cognate) for cognate in cognates)
            for stem in stems:
                self.uses_in_phrases[stem] = max(self.uses_in_phrases.get(stem, 0), phrase.occurrences)
        self.short_forms |= short_forms
        similar.append(meaning)
        return True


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
    compound = parts[0] if len(parts[0]) >= LONG_COMPOUND else ""
    short_forms = {compound[0] + second + third for second, third in combinations(compound[1:], 2)}
    return _Word(tuple(map(_stem, parts)), "".join(part[:1] for part in parts), abbreviates, short_forms)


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
