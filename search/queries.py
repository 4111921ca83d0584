"""What was typed in the search box."""

import re
from dataclasses import dataclass
from functools import cached_property

from expertise.errors import Refusal
from recommenders.normal_form import tag_id
from recommenders.terms import terms
from search.index.vectors import phrase

MAX_CHARACTERS = 500
MAX_TERMS = 30

_PART = re.compile(r'(?:(?<!\S)(-))?(?:["“”]([^"“”]*)["“”]|([^\s"“”]+))')

Unit = tuple[str, ...]


@dataclass(frozen=True)
class Query:
    """Words in any order; "a phrase" in quotes is one unit; -word and -"a phrase" rule a publication out."""

    text: str  # Without quotes and exclusions.
    units: list[Unit]
    excluded: list[Unit]

    @classmethod
    def parse(cls, typed: str) -> "Query":
        too_long = Refusal(f"A search can have {MAX_TERMS} words and {MAX_CHARACTERS} characters at most.")
        if len(typed) > MAX_CHARACTERS:
            raise too_long
        wanted, excluded = [], []
        units: list[Unit] = []
        for minus, quoted, bare in _PART.findall(typed):
            words = tuple(terms(quoted or bare))
            if minus:
                excluded.append(words)
            else:
                wanted.append(quoted or bare)
                units += [words] if quoted else [(word,) for word in words]
        if sum(len(unit) for unit in units + excluded) > MAX_TERMS:
            raise too_long
        if not any(units):
            raise Refusal("Type a word to look for. Words such as “the” and “de” are too common to count.")
        return cls(" ".join(wanted), list(dict.fromkeys(filter(None, units))), list(filter(None, excluded)))

    @cached_property
    def terms(self) -> list[str]:
        return terms(self.text)

    @cached_property
    def tag(self) -> str:
        return tag_id(self.text)

    @cached_property
    def unless(self) -> str:
        """The end of a tsquery that rules out what is excluded."""
        return "".join(f" & !{phrase(unit)}" for unit in self.excluded)

    @cached_property
    def every_unit(self) -> str:
        return " & ".join(map(phrase, self.units)) + self.unless

    @cached_property
    def as_typed(self) -> str:
        """A tsquery for names and tags that are being typed: the last word may be unfinished."""
        finished, last = self._unfinished
        return " & ".join([*(phrase([word]) for word in finished), f"'{last}':*"])

    @cached_property
    def _unfinished(self) -> tuple[list[str], str]:
        *finished, last = self.terms
        # A final "y" became "i", which "analy" must lose to begin "analysis".
        return finished, last.removesuffix("i") if len(last) > 3 else last

    def each_unit(self) -> list["Query"]:
        return [Query(self.text, [unit], self.excluded) for unit in self.units]

    def is_in(self, words: Unit) -> bool:
        """What `every_unit` tests, for the few texts that are not indexed."""
        return all(_holds(words, unit) for unit in self.units) and not any(_holds(words, u) for u in self.excluded)

    def begins(self, words: Unit) -> bool:
        """Likewise for `as_typed`."""
        finished, last = self._unfinished
        return set(finished) <= set(words) and any(word.startswith(last) for word in words)


def _holds(words: Unit, unit: Unit) -> bool:
    return unit[0] in words and any(words[start : start + len(unit)] == unit for start in range(len(words)))
