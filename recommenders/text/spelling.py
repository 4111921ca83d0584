"""The spelling in which a tag is shown: its commonest one, in the case that it has in running text."""

import numpy as np

from recommenders.normal_form import form
from recommenders.tables import Table, run_starts
from recommenders.text.analysis import Analysis
from recommenders.text.candidates import MOST_WORDS, THESIS_WORDS, Candidates
from recommenders.text.word_classes import STOP
from recommenders.text.words import LOWER, MIXED, UPPER, shape_of

LONGEST_ACRONYM = 4


def count_cases(analysis: Analysis) -> Table:
    """Per word: how often it is naturally in lower case, capitalised, and in upper case."""
    words = analysis.vocabulary
    counts = np.bincount(analysis.tokens[analysis.natural_case], minlength=len(words))
    seen = (counts > 0) & (words["shape"] != MIXED)
    return Table(words["key"][seen], np.eye(3, dtype=np.uint32)[words["shape"][seen]] * counts[seen, None])


class Speller:
    """Spells tags, with a study's counts of each word's case for those that a researcher has only in headings."""

    def __init__(self, cases: Table) -> None:
        self.cases = cases
        self._recased: dict[str, str | None] = {}

    def spell(self, candidates: Candidates, tags: np.ndarray) -> tuple[list[str], np.ndarray]:
        """For each tag, its text and an occurrence that has that spelling."""
        analysis = candidates.analysis
        natural = analysis.natural_case
        examples = choose_examples(candidates, tags)
        places = np.minimum(candidates.start[examples, None] + np.arange(MOST_WORDS), len(natural) - 1)
        columns = (candidates.size[examples], analysis.tokens[places], natural[places], analysis.tags[places] >= STOP)
        texts = []
        for size, tokens, own, stops in zip(*(column.tolist() for column in columns), strict=True):
            words = [analysis.words[token] for token in tokens[:size]]
            texts.append(" ".join(words if all(own[:size]) else self._recase(words, own[:size], stops[:size])))
        return texts, examples

    def _recase(self, words: list[str], own: list[bool], stops: list[bool]) -> list[str]:
        known = [
            word if natural else word.lower() if stop and len(word) > 1 else self._usual_case(word)
            for word, natural, stop in zip(words, own, stops, strict=True)
        ]
        # A capitalised word never seen in running text may be a name, so the author's capitals stay.
        if any(usual is None and shape_of(word) != UPPER for word, usual in zip(words[1:], known[1:], strict=True)):
            return words
        return [
            usual or (word.lower() if word.isupper() and len(word) > LONGEST_ACRONYM and word.isalpha() else word)
            for word, usual in zip(words, known, strict=True)
        ]

    def _usual_case(self, word: str) -> str | None:
        if word not in self._recased:
            counts = self.cases.look_up(np.array([form(word).key], dtype=np.uint64))[0]
            if shape_of(word) in (LOWER, MIXED) and "-" not in word:
                self._recased[word] = word
            elif len(word) == 1:
                self._recased[word] = word.lower() if word in "AEOÀY" else word
            elif counts.any() and ("-" not in word or counts.argmax() == LOWER):
                self._recased[word] = (word.lower(), word.capitalize(), word.upper())[counts.argmax()]
            elif "-" in word:
                self._recased[word] = "-".join(self._usual_case(part) or part for part in word.split("-"))
            else:
                self._recased[word] = None
        return self._recased[word]


def choose_examples(candidates: Candidates, tags: np.ndarray) -> np.ndarray:
    """For each tag, a well-formed occurrence in its commonest wording and, within that, its commonest natural case."""
    wanted = np.zeros(len(candidates), dtype=bool)
    wanted[tags] = True
    among = np.flatnonzero(wanted[candidates.tag])
    tag, start, size = candidates.tag[among], candidates.start[among], candidates.size[among]
    caseless = candidates.analysis.of_tokens("caseless")
    wording, casing, own = tag.astype(np.uint64), tag.astype(np.uint64), np.ones(len(among), dtype=bool)
    for offset in range(size.max(initial=0)):
        token = start + np.minimum(offset, size - 1)
        wording = wording * np.uint64(0x100000001B3) + caseless[token]
        casing = casing * np.uint64(0x100000001B3) + candidates.analysis.tokens[token]
        own &= candidates.analysis.natural_case[token]
    worst_first = (
        -among,
        _votes(casing, own),
        own,
        candidates.grammatical[among],
        _votes(wording),
        size <= THESIS_WORDS,
    )
    order = np.lexsort((*worst_first, tag))[::-1]
    best = order[run_starts(tag[order])][::-1]
    return among[best][np.searchsorted(tag[best], tags)]


def _votes(spellings: np.ndarray, counted: np.ndarray | None = None) -> np.ndarray:
    _, which = np.unique(spellings, return_inverse=True)
    return np.bincount(which, counted)[which]
