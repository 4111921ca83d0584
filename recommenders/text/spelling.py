"""The spelling in which a tag is shown: its commonest one, in the case that it has in running text."""

from functools import lru_cache

import numpy as np

from recommenders.normal_form import form
from recommenders.tables import Table, run_starts
from recommenders.text.analysis import Analysis
from recommenders.text.candidates import THESIS_WORDS, Candidates
from recommenders.text.word_classes import STOP
from recommenders.text.words import LOWER, MIXED, UPPER, shape_of

LONGEST_ACRONYM = 4
ACCENT_VOTES = 3  # People leave accents out far more often than they add them.
SURE_OF_CASE = 3  # natural occurrences
# People capitalise common nouns more often than they write names in lower case.
_BENEFIT_OF_DOUBT = np.array([2, 1, 1, 1])


def count_cases(analysis: Analysis) -> Table:
    """Per word: how often it is naturally in each of the four shapes."""
    words = analysis.vocabulary
    counts = np.bincount(analysis.tokens[analysis.natural_case], minlength=len(words))
    seen = counts > 0
    return Table(words["key"][seen], np.eye(4, dtype=np.uint32)[words["shape"][seen]] * counts[seen, None])


class Speller:
    """Spells tags, with a study's counts of each word's case for those that a researcher has only in headings."""

    def __init__(self, cases: Table) -> None:
        self.cases = cases
        self._usual_case = lru_cache(maxsize=200_000)(self._find_usual_case)

    def spell(self, candidates: Candidates, tags: np.ndarray) -> tuple[list[str], np.ndarray]:
        """For each tag, its text and an occurrence that has that spelling."""
        analysis = candidates.analysis
        examples, votes = choose_examples(candidates, tags)
        texts = []
        spans = candidates.spans(examples, analysis.natural_case, analysis.tags >= STOP)
        for (words, own, stops), attested in zip(spans, (votes >= SURE_OF_CASE).tolist(), strict=True):
            text = " ".join(words)
            texts.append(text if attested or text.islower() else " ".join(self._recase(words, own, stops)))
        return texts, examples

    def _recase(self, words: list[str], own: list[bool], stops: list[bool]) -> list[str]:
        usual = [
            word.lower() if stop and len(word) > 1 else word if natural and word.isupper() else self._usual_case(word)
            for word, natural, stop in zip(words, own, stops, strict=True)
        ]
        if all(word and word.islower() for word in usual):  # Capitals for emphasis, as in "Machine Learning".
            return [word or "" for word in usual]
        known = [word if natural else common for word, natural, common in zip(words, own, usual, strict=True)]
        # A capitalised word never seen in running text may be a name, so the author's capitals stay.
        if any(common is None and shape_of(word) != UPPER for word, common in zip(words[1:], known[1:], strict=True)):
            return words
        return [
            common or (word.lower() if word.isupper() and len(word) > LONGEST_ACRONYM and word.isalpha() else word)
            for word, common in zip(words, known, strict=True)
        ]

    def _find_usual_case(self, word: str) -> str | None:
        shape = shape_of(word)
        if shape == LOWER:
            return word
        if len(word) == 1:
            return word.lower() if word in "AEOÀY" else word
        counts = self.cases.look_up(np.array([form(word).key], dtype=np.uint64))[0]
        commonest = (counts * _BENEFIT_OF_DOUBT).argmax()
        if shape == MIXED and "-" not in word:
            return word.lower() if counts[LOWER] > 5 * counts[MIXED] else word  # a slip, as in "EDucation"
        if counts.any() and ("-" not in word or commonest == LOWER):
            return (word.lower(), word.capitalize(), word.upper(), word)[commonest]
        if "-" in word:
            parts = [self._usual_case(part) for part in word.split("-")]
            return None if None in parts else "-".join(map(str, parts))
        return None


def choose_examples(candidates: Candidates, tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each tag, a well-formed occurrence in its commonest wording and natural case, and that case's votes."""
    wanted = np.zeros(len(candidates), dtype=bool)
    wanted[tags] = True
    among = np.flatnonzero(wanted[candidates.tag])
    tag, start, size = candidates.tag[among], candidates.start[among], candidates.size[among]
    caseless = candidates.analysis.of_tokens("caseless")
    wording, casing, own = tag.astype(np.uint64), tag.astype(np.uint64), np.ones(len(among), dtype=bool)
    plain_words = np.fromiter(map(str.isascii, candidates.analysis.words), bool)
    plain = np.ones(len(among), dtype=bool)
    for offset in range(size.max(initial=0)):
        token = start + np.minimum(offset, size - 1)
        wording = wording * np.uint64(0x100000001B3) + caseless[token]
        casing = casing * np.uint64(0x100000001B3) + candidates.analysis.tokens[token]
        plain &= plain_words[candidates.analysis.tokens[token]]
        own &= candidates.analysis.natural_case[token]
    votes, usage = _votes(casing, own), _votes(wording) * np.where(plain, 1, ACCENT_VOTES)
    merit = (size <= THESIS_WORDS) << 60 | usage << 32 | candidates.grammatical[among] << 31 | own << 30 | votes
    starts = run_starts(tag)
    is_best = np.flatnonzero(merit == np.repeat(np.maximum.reduceat(merit, starts), np.diff(starts, append=len(tag))))
    best = is_best[np.searchsorted(tag[is_best], tags)]
    return among[best], votes[best]


def _votes(spellings: np.ndarray, counted: np.ndarray | None = None) -> np.ndarray:
    _, which = np.unique(spellings, return_inverse=True)
    return np.bincount(which, counted).astype(np.int64)[which]
