"""Parts of speech in context, and which of their patterns make a well-formed tag.

A pattern is held as a number, with four bits for each word's tag and the first word in the lowest bits.
"""

import zlib
from functools import cache

import numpy as np

from recommenders.text.word_classes import (
    BREAK,
    CC,
    CD,
    DT,
    IN,
    JJ,
    MD,
    NN,
    RB,
    STOP,
    SURE,
    TAG_BITS,
    TAGS,
    TO,
    VB,
    VBG,
    VBN,
)
from recommenders.text.words import CAPITAL, UPPER


def checksums(words: str) -> np.ndarray:
    """Words as their records' `caseless` field holds them."""
    return np.array([zlib.crc32(word.encode()) for word in words.split()], dtype=np.uint32)


ARTICLES = checksums("a an the")
_SUBJECTS = checksums("we they it")
_SELF_REFERENCES = checksums("paper article work study chapter thesis artigo trabalho estudo artículo trabajo estudio")
# Nouns that are only part of a preposition: "por meio de", "in terms of".
_PREPOSITIONAL = [
    (checksums(first), checksums(second))
    for first, second in [
        ("por", "meio medio parte intermédio causa"),
        ("com con", "base vistas ênfase foco enfoque relação énfasis respecto"),
        ("in", "order terms addition particular contrast fact spite"),
        ("with", "respect regard regards"),
        ("by", "means"),
        ("for", "example instance"),
    ]
]
_SAINT = checksums("são")
_ALSO_ACRONYMS = checksums("it us who can os")


def before(values: np.ndarray, by: int = 1) -> np.ndarray:
    """Per token, the value of an earlier one. The stream starts and ends with a break, so wrapping round is safe."""
    return np.concatenate([values[-by:], values[:-by]])


def after(values: np.ndarray, by: int = 1) -> np.ndarray:
    return before(values, -by)


def tag_in_context(
    tags: np.ndarray, spelling: np.ndarray, shape: np.ndarray, english: np.ndarray, prose: np.ndarray
) -> np.ndarray:
    """Correct each token's tag by its neighbours. `spelling` has the tokens' checksums; `prose` marks abstracts."""
    tags, upper = tags.copy(), shape == UPPER
    tags[(spelling == _SAINT) & (shape == CAPITAL) & after(shape == CAPITAL)] = NN  # "São Paulo", and not "are"
    acronym = upper & ~before(upper) & ~after(upper)
    tags[acronym & ((tags & STOP == 0) | np.isin(spelling, _ALSO_ACRONYMS))] = NN
    tags[prose & np.isin(spelling, _SELF_REFERENCES) & (before(tags) & TAG_BITS == DT)] = DT | STOP  # "this paper"

    follows = np.flatnonzero(before(tags) & TAG_BITS == IN)
    for first, second in _PREPOSITIONAL:
        opened = follows[np.isin(spelling[follows - 1], first)]
        tags[opened[np.isin(spelling[opened], second)]] = IN | STOP

    tag, content = tags & TAG_BITS, tags & STOP == 0
    previous, following = before(tag), after(tag)
    follows_subject = before(np.isin(spelling, _SUBJECTS) & ~content) | (previous == MD)
    takes_object = after(np.isin(spelling, ARTICLES) & ~content) & (prose | (tag == VBG))
    tags[english & content & (tag != RB) & (follows_subject | takes_object)] = VB

    # An adjective's ending misleads where only a noun can stand: last in an English phrase, first in a Romance one.
    predicate = (previous == VB) | (previous == RB) | (previous == CC)
    closes = ((following == IN) | ((following == BREAK) & ~prose)) & ~predicate
    opens = ~before(content) & ~predicate
    tags[np.where(english, (tags == JJ) & closes, ((tags == JJ) | (tags == VBN)) & opens)] = NN
    return tags & ~np.uint8(SURE)


def pattern_tags(pattern: int) -> list[int]:
    return [pattern >> shift & TAG_BITS for shift in range(0, pattern.bit_length(), 4)]


@cache
def pattern_name(pattern: int, language: str) -> str:
    name = "-".join(TAGS[tag] for tag in pattern_tags(pattern))
    return name if language == "en" else f"{language}:{name}"


@cache
def is_well_formed(pattern: int, language: str) -> bool:
    """Whether the pattern is a noun phrase's."""
    tags = pattern_tags(pattern)
    if language != "en":
        return tags[0] == NN and set(tags) <= {NN, JJ, VBN, IN, CC, CD} and tags[-2:] not in ([IN, JJ], [CC, JJ])
    if tags == [VBG, TO, VB]:  # "learning to rank"
        return True
    if tags[0] == CD or not set(tags) <= {NN, JJ, VBG, VBN, IN, TO, CC, CD}:
        return False
    if tags[-1] not in (NN, VBG, CD) or tags[-2:] in ([IN, VBG], [TO, VBG]):  # "proposal after executing"
        return False
    # What a preposition or conjunction attaches to must be a noun too: not "efficient for graphs".
    return all(tags[place - 1] in (NN, VBG) for place, tag in enumerate(tags) if tag in (IN, TO, CC))
