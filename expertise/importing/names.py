"""Comparing people's names, which sources write in different orders and with different initials."""

import re
from functools import lru_cache

from expertise.readers.text import fold

_FILLERS = {"de", "da", "do", "das", "dos", "del", "la", "van", "von", "der", "den", "di", "dr", "dra", "prof", "profa"}
_SUFFIXES = {"jr", "junior", "filho", "neto", "sobrinho", "sr"}
_TRAILING_INITIALS = re.compile(r"(.{0,200}?\w\w) ((?:[A-ZÀ-Ý]\.[ -]?){1,4}|[A-Z]{1,3})")


@lru_cache(maxsize=100_000)
def words(name: str) -> tuple[str, ...]:
    """Given names first: "Prado, A.B.", "Prado AB" and "A. B. do Prado" all give (a, b, prado)."""
    family, comma, given = name.partition(",")
    if comma and fold(given) in _SUFFIXES:
        family, given = name, ""
    elif not comma and (found := _TRAILING_INITIALS.fullmatch(name)) and ("." in found[2] or not name.isupper()):
        family, given = found.groups()
    given = given.strip()
    if given.isupper() and len(given) <= (2 if family.isupper() else 3):
        given = " ".join(given)
    conjunctions = re.sub(r" [ey] ", " ", f"{given} {family}")
    found_words = fold(re.sub("['’]", "", conjunctions)).split()
    # In "Di Li" and "Do, T." they are names.
    kept = [word for word in found_words if word not in _FILLERS]
    return tuple(kept if len(kept) > 1 else found_words)


def surnames(name: str) -> set[str]:
    """Every word that someone might be cited by."""
    found = words(name)
    return {word for word in found[1:] or found if len(word) > 1 and word not in _SUFFIXES}


def compatible(one: str, other: str) -> bool:
    """Whether one could be a shorter way of writing the other."""
    short, long = sorted((_without_suffix(one), _without_suffix(other)), key=len)
    if short == long or len(short) < 2:
        return short == long
    rest = iter(long[1:])
    return (
        _agree(short[0], long[0])
        and all(any(_agree(word, later) for later in rest) for word in short[1:])
        and len(short[-1]) > 1
        and short[-1] in long[1:]
    )


def spelled_out(one: str, other: str) -> bool:
    """For compatible names: both give the first name in full, and they end alike."""
    first, second = words(one), words(other)
    return bool(first and second) and first[0] == second[0] and len(first[0]) > 1 and first[-1] == second[-1]


def _without_suffix(name: str) -> tuple[str, ...]:
    found = words(name)
    return found[:-1] if len(found) > 2 and found[-1] in _SUFFIXES else found


def _agree(one: str, other: str) -> bool:
    return one == other or (one[0] == other[0] and 1 in (len(one), len(other)))
