"""How phrases are used, by one researcher and across a study.

The name of a field behaves unlike other phrases: it stands alone, takes no article, and turns up in lists, keywords
and venues' names. Each occurrence is marked with a bit for each such cue, and a study adds the marks up.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from recommenders.normal_form import form
from recommenders.tables import TOTAL, Table, join, run_starts
from recommenders.text.analysis import ABSTRACT, KEYWORDS, TITLE, VENUE
from recommenders.text.candidates import WITHIN_KEYWORD, Candidates
from recommenders.text.cue_words import AFTER_FIELD, BEFORE_FIELD, COMMA, DOT, PLURAL
from recommenders.text.grammar import after
from recommenders.text.word_classes import BREAK, CC, DT, IN, MD, TAG_BITS, VB
from recommenders.text.words import CAPITAL, UPPER

# The first five count researchers, and so are set on one occurrence each. The rest count occurrences.
CUES = (
    *("users", "repeating_users", "devoted_users", "keyword_users", "standing_users"),
    *("occurrences", "title", "abstract", "keyword", "venue", "within_keyword"),
    *("opens", "closes", "standing", "standing_in_title", "standing_in_abstract", "standing_in_venue"),
    *("title_segment", "title_end", "venue_segment", "first", "early", "subject"),
    *("bare", "after_article", "before_preposition", "listed", "called_field"),
    *("named", "acronym", "plural", "before_field_word"),
)
COLUMN = {cue: column for column, cue in enumerate(CUES)}
EARLY_WORDS = 25
DEVOTED_SHARE = 0.05
# A larger study's counts are scaled to this many researchers, so that the model meets nothing new in them.
LARGEST_STUDY = 500


class Usage:
    """One researcher's marks, for their well-formed tags and all their single words."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates = candidates
        self.papers = np.bincount(candidates.anywhere.tags, minlength=len(candidates))
        self.marks = _mark(candidates, self.papers)

    def rows(self) -> Table:
        """A row for each mark, and two that count the researcher: among all, and among those of their language."""
        candidates = self.candidates
        kept = (candidates.well_formed | (candidates.words == 1))[candidates.tag]
        keys, marks = candidates.keys[candidates.tag[kept]], self.marks[kept]
        if len(candidates):
            own = np.array([TOTAL, language_key(self.language)], dtype=np.uint64)
            keys, marks = np.append(keys, own), np.append(marks, np.ones(2, dtype=np.uint32))
        return Table(keys, marks[:, None])

    @cached_property
    def language(self) -> str:
        """That of the researcher's keywords, which they chose freely, and failing those that of their texts."""
        candidates = self.candidates
        votes = np.bincount(candidates.language, 1 + 1000 * candidates.whole)
        return candidates.analysis.languages[votes.argmax()]

    @cached_property
    def counts(self) -> np.ndarray:
        """A row for each tag, with a column for each cue."""
        return _sum_bits(self.marks, self.candidates.occurrences)


def weigh_grammar(candidates: Candidates, study: Table) -> tuple[np.ndarray, np.ndarray]:
    """Per tag: whether its use shows it to be a noun phrase, and whether it shows it to be the start of one.

    "Lightweight" and "Markov random" look like nouns to the rules, but hardly ever end a phrase.
    """
    doubtful = np.flatnonzero(candidates.well_formed & ~candidates.attested)
    columns = [COLUMN[cue] for cue in ("occurrences", "closes", "bare", "keyword")]
    occurrences, closes, bare, keyword = study.look_up(candidates.keys[doubtful], columns).T
    vouched, unfinished = candidates.attested.copy(), np.zeros(len(candidates), dtype=bool)
    vouched[doubtful] = bare + keyword >= 2 + 0.05 * occurrences
    unfinished[doubtful] = (occurrences >= 20) & (closes < 0.1 * occurrences)
    return vouched, unfinished


def language_key(language: str) -> int:
    return form(f"language {language} 0").key


def merge_usage(pieces: Sequence[Table], researchers: int) -> Table:
    """Counts from marks. A phrase with too few users to tell anything is left out."""
    keys, marks = join(pieces).sorted()
    if not len(keys):
        return Table(keys, np.zeros((0, len(CUES)), dtype=np.uint8))
    starts = run_starts(keys)
    sizes = np.diff(starts, append=len(keys))
    kept = np.add.reduceat(marks[:, 0] & 1, starts) >= max(2, researchers // (2 * LARGEST_STUDY))
    counts = _sum_bits(marks[np.repeat(kept, sizes), 0], sizes[kept])
    return Table(keys[starts[kept]], counts.astype(np.min_scalar_type(counts.max(initial=0))))


def _sum_bits(marks: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each run of marks, how many have each bit.

    A few bits at a time are spread over the lanes of a 64-bit number. Its running totals spill from lane to lane, but
    the differences between them cannot.
    """
    lane = np.min_scalar_type(sizes.max(initial=0))
    lanes, ends, wide = 8 // lane.itemsize, np.cumsum(sizes) - 1, marks.astype(np.intp)
    spread = (np.arange(2**lanes)[:, None] >> np.arange(lanes) & 1).astype(lane).view(np.uint64).ravel()
    totals = [np.cumsum(spread.take(wide >> bit & 2**lanes - 1))[ends] for bit in range(0, len(CUES), lanes)]
    return np.diff(np.stack(totals, axis=1), axis=0, prepend=np.uint64(0)).view(lane).astype(np.uint32)


def _mark(candidates: Candidates, papers: np.ndarray) -> np.ndarray:
    analysis, start, source = candidates.analysis, candidates.start, candidates.source
    end = start + candidates.size
    tags, words = analysis.tags & TAG_BITS, analysis.of_tokens("cues")
    left, right, word_left, word_right = tags[start - 1], tags[end], words[start - 1], words[end]
    title, abstract, venue = source == TITLE, source == ABSTRACT, source == VENUE
    prose = title | abstract
    cut_short = (words & after(words) & DOT > 0)[end]
    opens, closes = candidates.opens, candidates.closes & ~cut_short
    standing = (opens & closes & candidates.grammatical) | candidates.whole
    segment = standing & (left == BREAK) & (right == BREAK)
    place = start - (np.cumsum(analysis.lengths) - analysis.lengths)[candidates.text]
    case = np.where(analysis.natural_case, analysis.of_tokens("shape"), 0)[end - 1]
    beside_another = ((word_left | word_right) & COMMA > 0) | (left == CC) | (right == CC)
    marked: dict[str, np.ndarray | bool] = {
        "occurrences": True,
        "title": title,
        "abstract": abstract,
        "keyword": source == KEYWORDS,
        "venue": venue,
        "within_keyword": source == WITHIN_KEYWORD,
        "opens": opens,
        "closes": closes,
        "standing": standing,
        "standing_in_title": standing & title,
        "standing_in_abstract": standing & abstract,
        "standing_in_venue": standing & venue,
        "title_segment": segment & title,
        "title_end": standing & title & (left == IN) & (right == BREAK),
        "venue_segment": segment & venue,
        "first": prose & (place == 0),
        "early": standing & abstract & (place < EARLY_WORDS) & (left != DT),
        "subject": abstract & (left == BREAK) & ((right == VB) | (right == MD)),
        "bare": standing & ~venue & (left == IN),
        "after_article": opens & (left == DT),
        "before_preposition": closes & (right == IN),
        "listed": standing & ~venue & beside_another & (left != DT),
        "called_field": standing & ~venue & (left == IN) & (words[start - 2] & BEFORE_FIELD > 0),
        "named": prose & (case == CAPITAL),
        "acronym": case == UPPER,
        "plural": words[end - 1] & PLURAL > 0,
        "before_field_word": opens & ~venue & (word_right & AFTER_FIELD > 0),
    }
    marks = np.zeros(len(start), dtype=np.uint32)
    for cue, occurrences in marked.items():
        marks |= occurrences * np.uint32(1 << COLUMN[cue])
    of_users: dict[str, np.ndarray | bool] = {
        "users": True,
        "repeating_users": papers > 1,
        "devoted_users": papers > DEVOTED_SHARE * (len(analysis.publications) + 5),
        "keyword_users": candidates.as_keyword > 0,
        "standing_users": candidates.count(standing & (left != DT)) > 0,
    }
    for cue, users in of_users.items():
        marks[candidates.first] |= users * np.uint32(1 << COLUMN[cue])
    return marks
