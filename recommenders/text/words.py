"""Splitting text into words, and what is known of each word by itself."""

import re
import struct
import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from recommenders.normal_form import LETTER, clean, form
from recommenders.text.cue_words import cues_of
from recommenders.text.languages import weigh_marker
from recommenders.text.word_classes import BREAK, CD, LANGUAGES, NN, STOP

LONGEST_WORD = 40

LOWER, CAPITAL, UPPER, MIXED = range(4)

WORD = np.dtype(
    [
        ("exact", "<u8"),
        ("loose", "<u8"),
        ("shift", "<u8"),
        ("key", "<u8"),
        ("caseless", "<u4"),  # a checksum of the word in lower case
        ("parts", "u1"),
        ("length", "u1"),
        ("shape", "u1"),
        ("cues", "u1"),
        ("tags", "u1", len(LANGUAGES) + 1),  # in each of LANGUAGES, and then in any other
        ("markers", "u1", len(LANGUAGES)),
    ]
)
_PACK = struct.Struct(f"<4QI{WORD.itemsize - struct.calcsize('<4QI')}B").pack

# A compound is one word ("peer-to-peer", "TCP/IP", "Alzheimer's", "802.11", "C++"), as is the "E." of "E. coli".
# The spaCy tokenizer splits most of these, and takes six times as long.
_TOKEN = re.compile(
    r"[a-z]++(?= )|[A-Z]\.(?= [a-z]{3})"
    rf"|{LETTER}+(?:(?:[-'’]|(?<=\d)\.(?=\d)|(?<=[A-Z])[/&](?=[A-Z]+\b)|(?<=\b[ei])\.(?=[eg]\b)){LETTER}+)*"
    r"(?:\+\+?(?!\w)|#(?!\w))?|\S"
)
# Within a keyword, only what separates the items of a list is punctuation.
_KEYWORD_TOKEN = re.compile(r"""[^\s,;:()\[\]{}"“”|?!<>]+|\S""")
_NOT_PROSE = re.compile(r"https?://\S+|www\.\S+|</?[a-z]+>|&#?\w+;|\\[a-zA-Z]+|(?:©|\([cC]\) (?=\d{4})).{0,150}$")
_ELISION = re.compile(r"\b([ldLD]|qu|dell|all|nell)['’](?=[aeiouhéèêAEIOUHÉ])")
# Chinese and Japanese have no spaces, but their particles and hiragana end a term.
_PARTICLES = re.compile("[\u3041-\u309f的与與及]+|基于|基於")
_BRACKETED = re.compile(r"\([^()]*\)?")
_YEAR = re.compile(r"(1[89]|20)\d\d")
_NUMBER = re.compile(r"[\d\W]+|\d+(st|nd|rd|th|[ao])")


def split_text(text: str) -> list[str]:
    """Words and punctuation marks."""
    text = clean(text)
    if any(sign in text for sign in ("://", "www.", "<", "&", "\\", "©", "(c) ", "(C) ")):
        text = _NOT_PROSE.sub(" ; ", text)
    if not text.isascii():
        text = _PARTICLES.sub(" ; ", text)
    return _TOKEN.findall(text)


def split_venue(venue: str) -> list[str]:
    """What a venue's name has in brackets is its acronym, city or medium."""
    return split_text(_BRACKETED.sub(" ; ", venue))


def split_keyword(keyword: str) -> list[str]:
    return _KEYWORD_TOKEN.findall(clean(keyword).strip().rstrip(".").strip("'‘’"))


def split_elisions(words: list[str]) -> list[str]:
    """Part the article from the noun in French, Italian and Catalan: "l'eau"."""
    return _ELISION.sub(r"\1' ", " ".join(words)).split()


def describe(words: Iterable[str]) -> np.ndarray:
    """One `WORD` record for each word."""
    return np.frombuffer(b"".join(map(_describe, words)), WORD)


def shape_of(word: str) -> int:
    if word == word.lower():
        return LOWER
    if word.isupper() and len(word) > 1:
        return UPPER
    return CAPITAL if all(part[1:] == part[1:].lower() for part in word.split("-")) else MIXED


@lru_cache(maxsize=400_000)
def _describe(word: str) -> bytes:
    lower = word.lower().replace("’", "'")
    hashes = form(word[:LONGEST_WORD])
    if len(word) > LONGEST_WORD or _YEAR.fullmatch(word) or not (word == "&" or any(map(str.isalnum, word))):
        tags = [BREAK | STOP] * (len(LANGUAGES) + 1)
    elif _NUMBER.fullmatch(word) and word != "&":
        # A version or a standard can end a tag ("Web 2.0", "ISO 9001"); a count cannot.
        tags = [CD if re.fullmatch(r"[1-9]\.0|[1-9]\d{2,4}[1-9]|\d{3}\.\d+", word) else CD | STOP] * (
            len(LANGUAGES) + 1
        )
    else:
        tags = [*(classes.tag(lower) for classes in LANGUAGES.values()), NN]
    return _PACK(
        hashes.exact,
        hashes.loose,
        hashes.shift,
        hashes.key,
        zlib.crc32(lower.encode(errors="replace")),
        hashes.parts,
        min(hashes.length, 255),
        shape_of(word),
        cues_of(lower),
        *tags,
        *weigh_marker(lower),
    )
