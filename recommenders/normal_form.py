"""What makes two spellings one tag, and the id that they share.

The normal form is a tag's words in lower case and singular, run together: "Multi-Agent Systems", "multi agent system"
and "multiagent systems" are one tag. Accents tell short words apart ("país", "pais"); in a phrase or a long word they
tell nothing and are often left out, so there they are ignored.

A tag's key is a 64-bit polynomial hash of its normal form. The hash of words run together follows from the words'
own hashes, so the keys of millions of n-grams are computed on arrays without ever making their strings.
"""

import re
import unicodedata
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from recommenders.text.plurals import singular

VERSION = 1
LONGEST_ACCENTED_WORD = 10

_PREFIX = f"t{VERSION}-"
_BASE = 0x9E3779B97F4A7C15
_MODULUS = 2**64

# Python's \w leaves out combining marks, with which the scripts of India and South-East Asia write their vowels.
LETTER = r"[\w\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e00-\u0eff]"
_PART = re.compile(rf"{LETTER}+(?:(?<=\d)\.\d+)*[+#]*|&")
_POSSESSIVE = re.compile(r"['’]s\b")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff™®]")
_ACCENT = re.compile("[\u0300-\u036f]")
# Spanish "red" and "redes" can be joined only where the colour is unlikely to be taken for the Portuguese "rede".
_IN_PHRASES = {"rede": "red"}


class Form(NamedTuple):
    """The hashes of a text's normal form."""

    exact: int
    loose: int  # without accents
    shift: int  # multiplies the loose hash of what comes before, to make room for this text
    parts: int
    length: int

    @property
    def key(self) -> int:
        return self.loose if self.parts > 1 or self.length > LONGEST_ACCENTED_WORD else self.exact


def clean(text: str) -> str:
    """One encoding for text that looks the same: composed accents, no ligatures, nothing invisible."""
    if text.isascii() or (text := text.replace("…", "...")).replace("’", "").isascii():
        return text
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text).replace("´", "’")).replace("\u2010", "-")


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text))


def normal_words(text: str) -> list[str]:
    """The words of a text, split at hyphens too, in lower case and singular."""
    return [singular(part) for part in _PART.findall(_POSSESSIVE.sub("", clean(text).casefold()))]


def form(text: str) -> Form:
    plain_word = text.isascii() and text.isalpha()
    parts = [singular(text.lower())] if plain_word else normal_words(text) or text.split()
    exact = "".join(parts)
    loose = without_accents("".join([_IN_PHRASES.get(part, part) for part in parts]))
    hashed = _hash(loose)
    return Form(hashed if exact == loose else _hash(exact), hashed, _powers(len(loose))[0], len(parts), len(exact))


def tag_id(text: str) -> str:
    """The id of the tag that a text spells, such as `t1-5f0c8a1be2d97a44`."""
    return id_of_key(form(text).key)


def id_of_key(key: int) -> str:
    return f"{_PREFIX}{key:016x}"


def key_of_id(identifier: str) -> int:
    return int(identifier.rpartition("-")[2], 16)


def _hash(text: str) -> int:
    return sum(map(mul, map(ord, text), _powers(len(text)))) % _MODULUS


@lru_cache(maxsize=256)
def _powers(length: int) -> list[int]:
    return [pow(_BASE, exponent, _MODULUS) for exponent in range(length, -1, -1)]
