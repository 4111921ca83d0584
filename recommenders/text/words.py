"""Splitting text into words, and what is known of each word by itself."""

import re
import struct
import zlib
from collections.abc import Iterable

import numpy as np

from recommenders.normal_form import LETTER, clean, form
from recommenders.text.cue_words import cues_of
from recommenders.text.languages import weigh_marker
from recommenders.text.word_classes import BREAK, CD, LANGUAGES, NN, STOP

LONGEST_WORD = 40
REMEMBERED_WORDS = 1_000_000

LOWER, CAPITAL, UPPER, MIXED = range(4)

WORD = np.dtype(
    [
        ("loose", "<u8"),
        ("shift", "<u8"),
        ("key", "<u8"),
        ("caseless", "<u4"),  # a checksum of the word in lower case
        ("parts", "u1"),
        ("length", "u1"),
        ("cues", "u1"),
        ("tags", "u1", len(LANGUAGES) + 1),  # in each of LANGUAGES, and then in any other
        ("markers", "u1", len(LANGUAGES)),
        ("shape", "u1"),  # last, as all that differs between "Word" and "word"
    ]
)
_PACK = struct.Struct(f"<3QI{WORD.itemsize - struct.calcsize('<3QI')}B").pack

# A compound is one word ("peer-to-peer", "TCP/IP", "Alzheimer's", "802.11", "C++"), as is the "E." of "E. coli".
# The spaCy tokenizer splits most of these, and takes six times as long.
_TOKEN = re.compile(
    r"[a-z]++(?= )|[A-Z]\.(?= [a-z]{3})"
    rf"|{LETTER}+(?:(?:[-'’]|(?<=\d)[.,](?=\d)|(?<=[A-Z])[/&](?=[A-Z]+\b)|(?<=\b[ei])\.(?=[eg]\b)){LETTER}+)*"
    r"(?:\+\+?(?!\w)|#(?!\w))?|\S"
)
# Within a keyword, only what separates the items of a list is punctuation.
_KEYWORD_TOKEN = re.compile(r"""(?:[^\s,;:()\[\]{}"“”|?!<>—]|(?<=\d),(?=\d))+|\S""")
# The label of a list of keywords, and the codes of the ACM's classification.
_NOT_KEYWORD = re.compile(
    r"^(?i:index terms|key ?words|palavras[- ]chaves?|palabras clave)(?=\s*[-–—:])|\b[A-K]\.\d\.\w\b"
)
_NOT_PROSE = re.compile(r"https?://\S+|www\.\S+|</?[a-z]+>|&#?\w+;|\\[a-zA-Z]+|(?:©|\([cC]\) (?=\d{4})).{0,150}$")
_ELISION = re.compile(r"\b([ldLD]|qu|dell|all|nell)['’](?=[aeiouhéèêAEIOUHÉ])")
# Chinese and Japanese have no spaces, but their particles and hiragana end a term.
_PARTICLES = re.compile("[\u3041-\u309f的与與及]+|基于|基於")
_BRACKETED = re.compile(r"\([^()]*\)?")
_YEAR = re.compile(r"(1[89]|20)\d\d")
_NUMBER = re.compile(r"[\d\W]+|\d+(st|nd|rd|th|[ao])")
# A version or a standard can end a tag ("Web 2.0", "ISO 9001"); a count cannot.
_VERSION = re.compile(r"[1-9]\.0|[1-9]\d{2,4}[1-9]|\d{3}\.\d+")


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
    return _KEYWORD_TOKEN.findall(_NOT_KEYWORD.sub(" ; ", clean(keyword).strip().rstrip(".").strip("'‘’")))


def split_elisions(words: list[str]) -> list[str]:
    """Part the article from the noun in French, Italian and Catalan: "l'eau"."""
    return _ELISION.sub(r"\1' ", " ".join(words)).split()


def describe(words: Iterable[str]) -> np.ndarray:
    """One `WORD` record for each word."""
    return np.frombuffer(b"".join(map(_RECORDS.__getitem__, words)), WORD)


def shape_of(word: str) -> int:
    if word == word.lower():
        return LOWER
    if word.isupper() and len(word) > 1:
        return UPPER
    return CAPITAL if word.istitle() or all(part[1:] == part[1:].lower() for part in word.split("-")) else MIXED


class _Records(dict[str, bytes]):
    """Remembers words' records, at a third of the cost of `lru_cache` for each of millions of hits."""

    def __missing__(self, word: str) -> bytes:
        if len(self) >= REMEMBERED_WORDS:
            self.clear()
        lower = word.lower()
        record = _describe(word) if word == lower else self[lower][:-1] + bytes([shape_of(word)])
        self[word] = record
        return record


_RECORDS = _Records()


def _describe(word: str) -> bytes:
    word = word.replace("’", "'")
    hashes = form(word[:LONGEST_WORD])
    tag = None if word.isalpha() and len(word) <= LONGEST_WORD else _tag_of_symbols(word)
    return _PACK(
        hashes.loose,
        hashes.shift,
        hashes.key,
        zlib.crc32(word.encode(errors="replace")),
        hashes.parts,
        min(hashes.length, 255),
        cues_of(word),
        *([classes.tag(word) if tag is None else tag for classes in LANGUAGES.values()]),
        NN if tag is None else tag,
        *weigh_marker(word),
        LOWER,
    )


def _tag_of_symbols(word: str) -> int | None:
    """The tag, in any language, of what is not a word."""
    if word == "&":
        return None
    if len(word) > LONGEST_WORD or _YEAR.fullmatch(word) or not any(map(str.isalnum, word)):
        return BREAK | STOP
    if _NUMBER.fullmatch(word):
        return CD if _VERSION.fullmatch(word) else CD | STOP
    return None
