"""A researcher's candidate tags: every n-gram that could be one, and where each occurs."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommenders.tables import run_starts
from recommenders.text.analysis import ABSTRACT, KEYWORDS, Analysis
from recommenders.text.grammar import after, before, is_well_formed, pattern_name
from recommenders.text.word_classes import BREAK, CC, CD, DT, IN, STOP, TAG_BITS, TO, VB, VBN

THESIS_WORDS = 3
MOST_WORDS = 5
WITHIN_KEYWORD = 4  # a source beside those of `analysis`: n-grams inside a short keyword, which the nine do not count
SOURCES = 5
# A word is often a noun in one sentence and a verb in the next. This share of a tag's occurrences must be well formed.
WELL_FORMED_SHARE = 1 / 3


class Holdings(NamedTuple):
    """Which publications hold which tags: distinct pairs, ordered by tag."""

    tags: np.ndarray
    papers: np.ndarray


class Candidates:
    """Tags are numbered by the order of their `keys`, and each has a number of `occurrences` and a `first` one.

    The other arrays set here have an item for each occurrence, ordered by tag and then by place in the text.
    """

    def __init__(self, analysis: Analysis, malformed_patterns: Collection[str] = ()) -> None:
        self.analysis = analysis
        self.malformed_patterns = malformed_patterns
        start, size, *rest, keys = _find_ngrams(analysis)
        order = np.argsort(keys)
        self.first = run_starts(keys[order])
        self.keys = keys[order[self.first]]
        self.occurrences = np.diff(self.first, append=len(keys))
        self.tag = np.repeat(np.arange(len(self.keys)), self.occurrences)
        # The fast sort leaves a tag's occurrences in an order that differs between processors.
        order = order[np.argsort((self.tag * len(analysis.tokens) + start[order]) * (MOST_WORDS + 1) + size[order])]
        self.start, self.size, self.whole, self.source, self.pattern = (item[order] for item in (start, size, *rest))
        self.text = analysis.text_of[self.start]
        self.paper = analysis.papers[self.text]
        self.language = analysis.text_languages[self.text]

    def __len__(self) -> int:
        return len(self.keys)

    def count(self, occurrences: np.ndarray) -> np.ndarray:
        """Per tag: how many of the marked occurrences are its own."""
        return np.bincount(self.tag.compress(occurrences), minlength=len(self))

    def holdings(self, occurrences: np.ndarray | slice) -> Holdings:
        tags, papers = self.tag[occurrences], self.paper[occurrences]
        new = run_starts(tags * len(self.analysis.publications) + papers)
        return Holdings(tags[new], papers[new])

    def spans(self, occurrences: np.ndarray, *columns: np.ndarray) -> Iterator[tuple[list, ...]]:
        """For each of these occurrences: its words, and their items in each of some arrays over the tokens."""
        analysis, sizes = self.analysis, self.size[occurrences]
        ends = np.cumsum(sizes)
        tokens = np.arange(sizes.sum()) + np.repeat(self.start[occurrences] - ends + sizes, sizes)
        cuts = list(map(slice, (ends - sizes).tolist(), ends.tolist()))
        words = list(map(analysis.words.__getitem__, analysis.tokens[tokens].tolist()))
        lists = [words, *(column[tokens].tolist() for column in columns)]
        return zip(*(map(items.__getitem__, cuts) for items in lists), strict=True)

    def short_in(self, source: int) -> np.ndarray:
        """Per tag: whether it is one of the thesis's candidates from this source."""
        return self.count((self.source == source) & (self.size <= THESIS_WORDS)) > 0

    def publications_of(self, tags: np.ndarray) -> list[list[int]]:
        """For each tag, the ids of the publications that hold it in any source."""
        held = self.anywhere
        starts, ends = (np.searchsorted(held.tags, tags, side).tolist() for side in ("left", "right"))
        ids = self.analysis.publications[held.papers].tolist()
        return [ids[start:end] for start, end in zip(starts, ends, strict=True)]

    @cached_property
    def anywhere(self) -> Holdings:
        return self.holdings(slice(None))

    @cached_property
    def by_source(self) -> list[Holdings]:
        return [self.holdings(self.source == source) for source in range(SOURCES)]

    @cached_property
    def words(self) -> np.ndarray:
        """Per tag: the fewest words that it is written in."""
        return np.minimum.reduceat(self.size, self.first)

    @cached_property
    def tag_at(self) -> np.ndarray:
        """By number of words and first token: the tag that occurs there, or -1."""
        tags = np.full((MOST_WORDS + 1, len(self.analysis.tokens) + 1), -1, dtype=np.int32)
        tags[self.size, self.start] = self.tag
        return tags

    @cached_property
    def as_keyword(self) -> np.ndarray:
        """Per tag: how often it is a whole keyword."""
        return self.count(self.whole)

    @cached_property
    def grammatical(self) -> np.ndarray:
        """Per occurrence: whether it passes the filter. An author's own keyword need not satisfy our grammar."""
        languages = self.analysis.languages
        codes = self.pattern * len(languages) + self.language
        starts = run_starts(codes)  # A tag's occurrences mostly share one.
        kinds, kind = np.unique(codes[starts], return_inverse=True)
        kind = np.repeat(kind, np.diff(starts, append=len(codes)))
        patterns = (kinds // len(languages)).tolist(), [languages[at] for at in (kinds % len(languages)).tolist()]
        passes = np.fromiter(map(is_well_formed, *patterns), bool, len(kinds))[kind] | self.whole
        if self.malformed_patterns:
            names = map(pattern_name, *patterns)
            passes &= ~np.fromiter(map(self.malformed_patterns.__contains__, names), bool, len(kinds))[kind]
        return passes

    @cached_property
    def well_formed(self) -> np.ndarray:
        """Per tag."""
        usually = self.count(self.grammatical) >= WELL_FORMED_SHARE * self.occurrences
        return usually | (self.count(self.grammatical & self.whole) > 0)

    @cached_property
    def opens(self) -> np.ndarray:
        """Per occurrence: whether no word of the same phrase comes before it."""
        return self._outside[self.start - 1]

    @cached_property
    def closes(self) -> np.ndarray:
        return self._outside[self.start + self.size]

    @cached_property
    def standing(self) -> np.ndarray:
        """Per tag: how often it is a whole phrase, not a piece of a longer one."""
        return self.count(self.opens & self.closes & self.grammatical)

    @cached_property
    def attested(self) -> np.ndarray:
        """Per tag: whether it often stands alone, or ever fills a place that only a noun phrase can: "the ... is"."""
        previous = self.analysis.tags[self.start - 1] & TAG_BITS
        introduced = (previous == BREAK) | (previous == IN) | (previous == DT)
        return (self.standing >= 3) | (self.count((introduced & self.closes & self.grammatical) | self.whole) > 0)

    @cached_property
    def _outside(self) -> np.ndarray:
        tags = self.analysis.tags
        return (tags & STOP > 0) | (tags == VB)


def _find_ngrams(analysis: Analysis) -> list[np.ndarray]:
    """Each n-gram's start, size, whether it is a whole keyword, source, pattern and key."""
    tags, source = analysis.tags & TAG_BITS, analysis.sources[analysis.text_of]
    content, broken = analysis.tags & STOP == 0, tags == BREAK
    joins = content | np.isin(tags, (IN, TO, CC, VBN))
    loose, shift = analysis.of_tokens("loose"), analysis.of_tokens("shift")

    # The words between two breaks: in a keyword's text, that is one keyword.
    stretch = np.cumsum(broken)
    stretch_size = np.bincount(stretch, weights=~broken)[stretch]
    in_keyword = source == KEYWORDS
    starts_keyword = in_keyword & before(broken) & (np.bincount(stretch, weights=content) > 0)[stretch]
    source = np.where(in_keyword & (stretch_size <= THESIS_WORDS), WITHIN_KEYWORD, source).astype(np.uint8)

    found = []
    start = np.flatnonzero((content | starts_keyword) & ~broken)
    key, pattern, joined = loose[start], tags[start].astype(np.int64), content[start]
    for size in range(1, MOST_WORDS + 1):
        last = start + size - 1
        whole = starts_keyword[start] & (stretch_size[start] == size)
        if size == 1:
            keep = (whole | (joined & (analysis.of_tokens("length")[start] > 1))) & (tags[start] != CD)
            keys = analysis.of_tokens("key")[start]
        else:
            keep, keys = whole | (joined & content[last] & (size <= THESIS_WORDS + 1)), key
        kept = np.flatnonzero(keep)
        at, whole = start[kept], whole[kept]
        sources = np.where(whole, KEYWORDS, source[at])
        found.append([at, np.full(len(at), size), whole, sources, pattern[kept], keys[kept]])

        joined = joined & joins[last]
        grows = after(~broken)[last] & (joined | starts_keyword[start])
        if size >= THESIS_WORDS:  # Longer terms are worth their cost only where the text is dense with them.
            grows &= source[start] != ABSTRACT
        grows = np.flatnonzero(grows)
        start, following = start[grows], last[grows] + 1
        key = key[grows] * shift[following] + loose[following]
        pattern, joined = pattern[grows] | tags[following].astype(np.int64) << 4 * size, joined[grows]
    return [np.concatenate(arrays) for arrays in zip(*found, strict=True)]
