"""A second opinion from spaCy's trained pipelines, on the few tags that the rules cannot vouch for.

A pipeline tags 14,000 words a second, a hundredth of the speed of everything else here, so it sees only the words
around one occurrence of each doubtful tag.
"""

from collections.abc import Collection
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from recommenders.pipelines import find_pipeline
from recommenders.text.analysis import ABSTRACT, END
from recommenders.text.candidates import Candidates
from recommenders.text.spelling import choose_examples
from recommenders.text.word_classes import JJ, NN, RB, STOP, TAG_BITS, VB, VBG, VBN
from recommenders.text.words import MIXED, UPPER, shape_of

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Token

WORDS_BEFORE, WORDS_AFTER = 2, 2
_UNUSED = ["parser", "ner", "lemmatizer", "senter", "attribute_ruler"]
_PENN = {"JJ": JJ, "JJR": JJ, "JJS": JJ, "RB": RB, "VBG": VBG, "VBN": VBN, "VBD": VBN, "VB": VB, "VBP": VB, "VBZ": VB}
_UNIVERSAL = {"ADJ": JJ, "ADV": RB, "VERB": VB, "AUX": VB}


@cache
def load_pipeline(language: str) -> "Language":
    import spacy  # It takes seconds to import, and is not needed without a pipeline.

    folder = find_pipeline(language)
    if folder is None:
        raise ValueError(f"This machine has no trained spaCy pipeline for the language '{language}'.")
    return spacy.load(folder, exclude=_UNUSED)


def check_patterns(candidates: Candidates, tags: np.ndarray, languages: Collection[str]) -> dict[int, tuple[int, str]]:
    """The pattern and language of each of these tags that is in one of `languages`. The analysis remembers them."""
    analysis = candidates.analysis
    examples, _ = choose_examples(candidates, tags)
    found: dict[int, tuple[int, str]] = {}
    for place, language in enumerate(analysis.languages):
        if language in languages:
            own = candidates.language[examples] == place
            keys = candidates.keys[tags[own]].tolist()
            new = {key: at for key, at in zip(keys, examples[own].tolist(), strict=True) if key not in analysis.checked}
            if new:
                patterns = _tag_examples(candidates, list(new.values()), language)
                analysis.checked.update(zip(new, patterns, strict=True))
            found |= {tag: (analysis.checked[key], language) for tag, key in zip(tags[own].tolist(), keys, strict=True)}
    return found


def _tag_examples(candidates: Candidates, examples: list[int], language: str) -> list[int]:
    pipeline = load_pipeline(language)
    from spacy.tokens import Doc

    analysis, natural = candidates.analysis, candidates.analysis.natural_case
    documents, spans = [], []
    for example in examples:
        start, size = int(candidates.start[example]), int(candidates.size[example])
        window = range(max(start - WORDS_BEFORE, 0), min(start + size + WORDS_AFTER, len(natural)))
        tokens = [token for token in window if analysis.text_of[token] == candidates.text[example]]
        words = [analysis.words[analysis.tokens[token]].replace(END, ".") for token in tokens]
        # In a heading's capitals, the pipeline takes every word for a name.
        words = [word if natural[token] else word.lower() for word, token in zip(words, tokens, strict=True)]
        documents.append(Doc(pipeline.vocab, words))
        spans.append((start, start - tokens[0], size))
    patterns = []
    for document, (start, offset, size) in zip(pipeline.pipe(documents), spans, strict=True):
        in_heading = analysis.sources[analysis.text_of[start]] != ABSTRACT
        pattern = 0
        for at, by_rule in enumerate(analysis.tags[start : start + size].tolist()):
            word = document[offset + at]
            tag = _tag_of(word)
            # The pipeline expects sentences: it finds a verb in most headings, and an adjective in many acronyms.
            overruled = by_rule & STOP or (in_heading and tag == VB) or shape_of(word.text) in (UPPER, MIXED)
            pattern |= (by_rule & TAG_BITS if overruled else tag) << 4 * at
        patterns.append(pattern)
    return patterns


def _tag_of(token: "Token") -> int:
    if "Part" in token.morph.get("VerbForm", []):
        return VBN
    return _PENN.get(token.tag_) or _UNIVERSAL.get(token.pos_, NN)
