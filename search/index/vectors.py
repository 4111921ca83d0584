"""Terms as Postgres's tsvector and tsquery. They are made in Python: stock Postgres cannot take off accents."""

from collections.abc import Iterable, Sequence
from operator import add

from recommenders.terms import terms

# Words of one publication beyond this many are not indexed.
MAX_POSITIONS = 4000
_POSITIONS = {weight: [f":{n}{weight}" for n in range(1, MAX_POSITIONS + 1)] for weight in ("A", "B", "C", "")}


def tsvector(fields: Iterable[tuple[list[str], str]], start: int = 0) -> tuple[str, int]:
    """From each field's terms and weight, with a gap after it that no phrase can span. Also gives the next position."""
    lexemes: list[str] = []
    for words, weight in fields:
        lexemes += map(add, words, _POSITIONS[weight][start : start + len(words)])
        start += len(words) + 1
    return " ".join(lexemes), start


def plain_tsvector(text: str) -> str:
    return tsvector([(terms(text), "")])[0]


def phrase(words: Sequence[str], weights: str = "") -> str:
    """The tsquery for these terms in a row, in fields of the given weights or in any."""
    return "(" + " <-> ".join(f"'{word}':{weights}" if weights else f"'{word}'" for word in words) + ")"


def any_of(phrases: Iterable[Sequence[str]]) -> str:
    return "(" + " | ".join(map(phrase, phrases)) + ")"


def study_term(study_id: int) -> str:
    """A term that no text has. In every pair's vector, it lets the inverted index pass over other studies' rows."""
    return f"'@{study_id}'"
