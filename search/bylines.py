"""Finding a manuscript's authors among a study's researchers, from their names as a byline has them."""

import re
from collections import defaultdict
from collections.abc import Iterator

from expertise.errors import Refusal
from expertise.models.studies import Study
from recommenders.terms import fold

MAX_AUTHORS = 200
MAX_CHARACTERS = 10_000
PARTICLES = frozenset({"da", "das", "de", "del", "der", "do", "dos", "van", "von"})
_LETTERS = re.compile(r"[^\W\d_]+")
# "Lima BF", as medical journals write it.
_JOINED_INITIALS = re.compile(r"(?<=[a-zà-ÿ] )[A-Z]{2,3}\b")


def match_authors(study: Study, byline: str) -> tuple[dict[int, str], list[str]]:
    """The researchers who may be its authors, and the names that fit nobody."""
    if len(byline) > MAX_CHARACTERS or len(typed := list(_names(byline))) > MAX_AUTHORS:
        raise Refusal(f"Name {MAX_AUTHORS} authors at most.")
    having = defaultdict(list)
    for researcher, name in study.researchers.values_list("id", "name") if typed else []:
        for part in (parts := _parts(name)):
            having[part].append((researcher, name, parts))
    authors, unknown = {}, []
    for name in typed:
        parts = _parts(_JOINED_INITIALS.sub(lambda initials: " ".join(initials[0]), name))
        candidates = (each for part in parts if len(part) > 1 for each in having[part])
        found = {key: full for key, full, theirs in candidates if _within(parts, theirs) or _within(theirs, parts)}
        authors.update(found)
        if not found:
            unknown.append(name)
    return authors, unknown


def _names(byline: str) -> Iterator[str]:
    """A comma parts two names, unless one side is too little for a name: "Lima, B. F." is one."""
    for run in re.split(r"[;\n&]|\band\b", byline):
        pieces = [piece.strip() for piece in run.split(",") if _parts(piece)]
        while pieces:
            pair = [_parts(piece) for piece in pieces[:2]]
            count = 2 if any(len(parts) == 1 or max(map(len, parts)) == 1 for parts in pair) else 1
            yield ", ".join(pieces[:count])
            del pieces[:count]


def _parts(name: str) -> list[str]:
    words = _LETTERS.findall(fold(name))
    return [word for n, word in enumerate(words) if word not in PARTICLES or n in (0, len(words) - 1)]


def _within(short: list[str], long: list[str]) -> bool:
    """Whether each part has one of its own in the longer name. An initial stands for any part that it begins."""
    left = list(long)
    for part in sorted(short, key=lambda part: part not in long):
        fitting = (other for other in left if other[0] == part or part[0] == other)
        if (match := part if part in left else next(fitting, None)) is None:
            return False
        left.remove(match)
    return True
