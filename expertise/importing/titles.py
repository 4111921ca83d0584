"""Comparing titles."""

import re
from functools import lru_cache
from hashlib import blake2b

from expertise.readers.text import fold

_GENERIC = re.compile(
    r"(?:guest |the |an? )?(?:editors? s? ?|editorial )?(?:editorial|preface|foreword|introduction|note|message"
    r"|welcome|comments?|commentary|reply|response|letter|erratum|errata|corrigendum|correction|book reviews?|obituary"
    r"|index|conclusions?|discussion|untitled|front matter|table of contents|acknowledge?ments?|apresentacao|prefacio"
    r"|posfacio|introducao|resenha|carta|nota|entrevista|consideracoes finais|presentacion|prologo|introduccion|resena"
    r"|in memoriam|authors? s? ?(?:reply|response))"
    r"(?: (?:to|from|by|of|on|for|the|this|a|ao|aos|do|da|dos|de|del|al|la|los|special|issue|section|volume|guest"
    r"|editors?|editorial|editores|in chief|general|program|chairs?|co|authors?|readers?|leitor|leitores|dossie|edicao"
    r"|\d+))*"
)
_NUMERAL = re.compile(r"\b(?:\d+|[ivx]{1,4}|[a-d]$)\b")


def fingerprint(data: bytes) -> int:
    """A number that fits a bigint."""
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


def title_key(title: str) -> int:
    """The same for titles that differ only in case, accents, spacing and punctuation."""
    return fingerprint((fold(title.replace("++", "pp").replace("#", "sharp")).replace(" ", "") or title).encode())


def is_generic(title: str) -> bool:
    """Many different papers have this title."""
    return len(title) < 80 and bool(_GENERIC.fullmatch(fold(title)))


def is_short(title: str) -> bool:
    """Too short to identify a paper by itself."""
    return len(title) < 25 and title.count(" ") < 3


@lru_cache(maxsize=1024)
def trigrams(title: str) -> frozenset[str]:
    text = f" {fold(title)} "
    return frozenset(text[i : i + 3] for i in range(len(text) - 2))


def similarity(one: frozenset[str], other: frozenset[str]) -> float:
    """Dice's coefficient of two titles' trigrams."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def same_numbers(one: str, other: str) -> bool:
    """ "Part I" and "Part II" are alike, but not the same paper."""
    return _NUMERAL.findall(fold(one)) == _NUMERAL.findall(fold(other))
