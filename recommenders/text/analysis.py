"""Reading a researcher's texts once, into arrays that every later step works on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import chain, count

import numpy as np

from recommenders.packing import pack, pack_strings, unpack, unpack_strings
from recommenders.records import Bibliography
from recommenders.text.cue_words import NUMBER, OF_VENUES
from recommenders.text.grammar import before, tag_in_context
from recommenders.text.languages import choose_languages, stop_words
from recommenders.text.word_classes import BREAK, CD, IN, LANGUAGES, NN, STOP, TAG_BITS
from recommenders.text.words import (
    CAPITAL,
    LOWER,
    UPPER,
    describe,
    split_elisions,
    split_keyword,
    split_text,
    split_venue,
)

VERSION = 4
"""Raised whenever the same text would be analysed differently, so that stored analyses are made again."""

TITLE, ABSTRACT, KEYWORDS, VENUE = range(4)
END = "¶"
UNKNOWN_YEAR = 0
_SPLITTERS = {TITLE: split_text, ABSTRACT: split_text, KEYWORDS: split_keyword, VENUE: split_venue}
_ELIDING = {"fr", "it", "ca"}


@dataclass
class Analysis:
    """All of a researcher's texts as one stream of tokens. `END` opens the stream and closes each text."""

    words: list[str]  # the distinct tokens, as written
    languages: list[str]  # the distinct languages
    tokens: np.ndarray  # per token: its place in `words`
    tags: np.ndarray  # per token: its part of speech, with the flags of `word_classes`
    lengths: np.ndarray  # per text: its number of tokens
    sources: np.ndarray  # per text
    papers: np.ndarray  # per text: its publication's place in `publications`
    text_languages: np.ndarray  # per text: its language's place in `languages`
    publications: np.ndarray  # ids
    years: np.ndarray  # per publication
    checked: dict[int, int] = field(default_factory=dict)  # by tag key, the pattern that a trained tagger gave

    @cached_property
    def vocabulary(self) -> np.ndarray:
        return describe(self.words)

    @cached_property
    def text_of(self) -> np.ndarray:
        """Per token: the text that it is in."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def natural_case(self) -> np.ndarray:
        """Per token: whether its case is its own, and not that of a heading or of the start of a sentence."""
        shape, text = self.of_tokens("shape"), self.text_of
        content = self.tags & STOP == 0
        shapes = np.bincount(4 * text[content] + shape[content], minlength=4 * len(self.lengths)).reshape(-1, 4)
        lower, capital, upper = shapes[:, LOWER], shapes[:, CAPITAL], shapes[:, UPPER]
        capitals_count = ((lower >= capital) & (lower > 0))[text] & (before(self.tags) & TAG_BITS != BREAK)
        acronyms_count = (lower + capital >= upper)[text] & ~(before(shape == UPPER) & content)
        return np.where(shape == CAPITAL, capitals_count, acronyms_count | (shape != UPPER))

    @cached_property
    def _places(self) -> np.ndarray:
        """Indexing converts any narrower type first."""
        return self.tokens.astype(np.intp)

    def papers_with(self, source: int) -> np.ndarray:
        """The places of the publications that have this source."""
        return np.flatnonzero(np.bincount(self.papers[1:][self.sources[1:] == source]))

    def of_tokens(self, attribute: str) -> np.ndarray:
        return np.ascontiguousarray(self.vocabulary[attribute])[self._places]

    def to_bytes(self) -> bytes:
        arrays = {item.name: getattr(self, item.name) for item in fields(self) if item.name != "checked"}
        arrays["words"], arrays["languages"] = pack_strings(self.words), pack_strings(self.languages)
        return pack(arrays)

    @classmethod
    def from_bytes(cls, data: bytes, checked: Iterable[tuple[int, int]] = ()) -> "Analysis":
        arrays = unpack(data)
        words, languages = unpack_strings(arrays.pop("words")), unpack_strings(arrays.pop("languages"))
        return cls(words, languages, checked=dict(checked), **arrays)


def analyse(bibliography: Bibliography) -> Analysis:
    papers, sources, texts = zip((0, VENUE, ""), *_texts(bibliography), strict=True)
    split = [_SPLITTERS[source](text) for source, text in zip(sources, texts, strict=True)]
    words, tokens, lengths = _encode(split)
    vocabulary = describe(words)
    markers = np.add.reduceat(vocabulary["markers"][tokens], np.cumsum(lengths) - lengths, dtype=np.int32)
    chosen = choose_languages(texts, markers, bibliography.language[:2].lower())
    if _ELIDING.intersection(chosen):
        split = [split_elisions(text) if name in _ELIDING else text for text, name in zip(split, chosen, strict=True)]
        words, tokens, lengths = _encode(split)
        vocabulary = describe(words)
    languages, text_languages = np.unique(chosen, return_inverse=True)
    analysis = Analysis(
        words=words,
        languages=languages.tolist(),
        tokens=tokens,
        tags=np.zeros(len(tokens), dtype=np.uint8),
        lengths=lengths,
        sources=np.array(sources, dtype=np.uint8),
        papers=np.array(papers, dtype=np.int32),
        text_languages=text_languages.astype(np.uint8),
        publications=np.array([publication.id for publication in bibliography.publications], dtype=np.int64),
        years=np.array([publication.year or UNKNOWN_YEAR for publication in bibliography.publications], dtype=np.int32),
    )
    analysis.vocabulary = vocabulary
    analysis.tags = _tag(analysis)
    return analysis


def _texts(bibliography: Bibliography) -> Iterator[tuple[int, int, str]]:
    for paper, publication in enumerate(bibliography.publications):
        texts = [(TITLE, publication.title), (ABSTRACT, publication.abstract), (VENUE, publication.venue)]
        for source, text in chain(texts, ((KEYWORDS, keyword) for keyword in publication.keywords)):
            if text and not text.isspace():
                yield paper, source, text


def _encode(texts: list[list[str]]) -> tuple[list[str], np.ndarray, np.ndarray]:
    stream: list[str] = []
    for text in texts:
        stream += text
        stream.append(END)
    places: dict[str, int] = defaultdict(count().__next__)
    tokens = np.fromiter(map(places.__getitem__, stream), np.uint32, len(stream)).astype(
        np.min_scalar_type(len(places))
    )
    return list(places), tokens, np.array([len(text) + 1 for text in texts], dtype=np.int32)


def _tag(analysis: Analysis) -> np.ndarray:
    by_language = np.stack([_word_tags(analysis, language) for language in analysis.languages])
    language_of = analysis.text_languages[analysis.text_of]
    source = analysis.sources[analysis.text_of]
    tags = by_language[language_of, analysis.tokens]
    cues, shape = analysis.of_tokens("cues"), analysis.of_tokens("shape")
    tags[(source == VENUE) & (cues & OF_VENUES > 0)] = BREAK | STOP
    counted = before((cues & NUMBER > 0) & (tags == CD | STOP)) & (tags & STOP == 0)
    tags[counted & (analysis.of_tokens("length") <= 3) & (source != KEYWORDS)] = CD | STOP  # a unit: "170 GHz"
    return tag_in_context(
        tags,
        analysis.of_tokens("caseless"),
        shape,
        english=np.array([language == "en" for language in analysis.languages])[language_of],
        prose=source == ABSTRACT,
    )


def _word_tags(analysis: Analysis, language: str) -> np.ndarray:
    tags = analysis.vocabulary["tags"]
    if language in LANGUAGES:
        return tags[:, list(LANGUAGES).index(language)]
    listed = stop_words(language)
    stops = np.array([word.lower() in listed for word in analysis.words])
    return np.where(stops & (tags[:, -1] == NN), IN | STOP, tags[:, -1]).astype(np.uint8)
