"""A researcher's shortlist of tags, and the numbers by which the model knows each. None depends on a tag's words."""

from typing import NamedTuple

import numpy as np

from recommenders.fusion.usage import COLUMN, CUES, LARGEST_STUDY, Usage, language_key
from recommenders.tables import Table
from recommenders.text.analysis import ABSTRACT, KEYWORDS, TITLE, UNKNOWN_YEAR, VENUE
from recommenders.text.candidates import MOST_WORDS, WITHIN_KEYWORD, Candidates
from recommenders.text.cue_words import ABSTRACT_NOUN
from recommenders.text.word_classes import CC, IN, JJ, TAG_BITS, VBG, VBN

RECENT_YEARS = 5
SMALL_STUDY = 50
_OWN_CUES = ("opens", "closes", "standing", "bare", "listed", "plural", "acronym")
_SOURCES = {"title": TITLE, "abstract": ABSTRACT, "keyword": KEYWORDS, "venue": VENUE, "within_keyword": WITHIN_KEYWORD}
_RANKED = (
    *("own_papers", "own_keyword_papers", "own_title_papers", "own_venue_papers", "recent_share"),
    *("users", "keyword_users", "head_own_papers", "modifier_own_papers"),
)
_USER_CUES = COLUMN["occurrences"]

Features = dict[str, np.ndarray | float]


class Shortlist(NamedTuple):
    tags: np.ndarray
    features: np.ndarray  # a row for each tag
    names: list[str]


def shortlist(usage: Usage, study: Table, size: int) -> Shortlist:
    """The researcher must have at least one candidate."""
    candidates = usage.candidates
    tags = np.flatnonzero(candidates.well_formed)
    counts = _in_study(usage, study, tags)
    promise = np.where(_presentable(usage, study, tags, counts), _promise(usage, tags, counts), -np.inf)
    best = np.argsort(-promise, kind="stable")[: min(size, np.isfinite(promise).sum())]
    tags, counts = tags[best], counts[best]
    features = (
        {"promise": promise[best] - promise[best[:1]]}
        | _own_use(usage, tags)
        | _study_use(counts, study)
        | _time(candidates, tags, usage.papers)
        | _form(candidates, tags)
        | _nesting(candidates, tags)
        | _words(usage, study, tags, counts)
        | _language(usage, study, tags)
    )
    features |= _ranks(features, candidates.words[tags] > 1)
    matrix = np.empty((len(features), len(tags)), dtype=np.float32)
    for row, values in enumerate(features.values()):
        matrix[row] = values
    return Shortlist(tags, matrix.T, list(features))


def _researchers(study: Table) -> int:
    return min(max(study.total, 1), LARGEST_STUDY)


def _in_study(usage: Usage, study: Table, tags: np.ndarray) -> np.ndarray:
    own = usage.counts[tags].astype(np.float32)
    others = np.maximum(study.look_up(usage.candidates.keys[tags]).astype(np.float32) - own, 0)
    return own + others * np.float32(_researchers(study) / max(study.total, 1))


def _presentable(usage: Usage, study: Table, tags: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Leaves out pieces of longer phrases, and what only venues' names hold: places, sponsors and broken-off words."""
    own, cue = usage.counts[tags], dict(zip(CUES, counts.T, strict=True))
    whole = (cue["standing"] > 0.04 * cue["occurrences"]) | (own[:, COLUMN["keyword"]] > 0)
    single = usage.candidates.words[tags] == 1
    outside_venues = own[:, COLUMN["occurrences"]] - own[:, COLUMN["venue"]]
    from_venues = (own[:, COLUMN["venue"]] > 3 * outside_venues) & (own[:, COLUMN["keyword"]] == 0)
    in_prose = cue["standing"] - cue["standing_in_venue"] - 2 * cue["named"]
    known_topic = in_prose > np.where(single, 2 + 0.02 * cue["venue"], 0.9 + 0.003 * cue["venue"])
    # In a small study nobody else may have used it. A phrase that ends in one of the researcher's own nouns will do.
    head, _ = _head_and_modifier(usage.candidates, tags)
    own_noun = usage.counts[head, COLUMN["occurrences"]] > usage.counts[head, COLUMN["venue"]]
    plausible = own_noun & ~single & (cue["named"] == 0) & (study.total < SMALL_STUDY)
    return whole & (~from_venues | known_topic | plausible)


def _promise(usage: Usage, tags: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A rough score, cheap enough for every candidate."""
    own, cue = usage.counts[tags], dict(zip(CUES, counts.T, strict=True))
    weight = usage.papers[tags] + 2 * own[:, COLUMN["title"]] + 4 * own[:, COLUMN["keyword"]] + own[:, COLUMN["venue"]]
    as_field = cue["listed"] + 2 * cue["keyword"] + cue["standing_in_venue"] + cue["standing_in_title"]
    as_field += 5 * (cue["called_field"] + cue["title_segment"])
    uses = np.log(as_field + 0.3) - 0.7 * np.log(cue["occurrences"] + 1) - 0.3 * np.log(cue["after_article"] + 1)
    return (
        0.8 * np.log(weight)
        + uses
        + 0.5 * np.log(cue["standing_users"] + 0.5)
        + 1.5 * (usage.candidates.words[tags] > 1)
    )


def _own_use(usage: Usage, tags: np.ndarray) -> Features:
    candidates, own, papers = usage.candidates, usage.counts[tags], usage.papers[tags]
    analysis, occurrences = candidates.analysis, own[:, COLUMN["occurrences"]]
    publications = len(analysis.publications)
    features: Features = {
        "publications": np.log(publications),
        "own_occurrences": np.log(occurrences),
        "own_standing_count": np.log1p(own[:, COLUMN["standing"]]),
        "own_papers": np.log(papers),
        "own_papers_against_best": np.log(papers / papers[candidates.words[tags] > 1].max(initial=1)),
    }
    features |= {f"own_{cue}": own[:, COLUMN[cue]] / (occurrences + 1) for cue in _OWN_CUES}
    for name, source in _SOURCES.items():
        held = np.bincount(candidates.by_source[source].tags, minlength=len(candidates))[tags]
        available = len(analysis.papers_with(KEYWORDS if source == WITHIN_KEYWORD else source))
        features[f"own_{name}_papers"] = np.log1p(held)
        features[f"own_{name}_share"] = np.sqrt(held / (available + 2))
        if source in (ABSTRACT, KEYWORDS, VENUE):
            features[f"has_{name}"] = available / publications
    return features


def _study_use(counts: np.ndarray, study: Table) -> Features:
    users, occurrences = counts[:, COLUMN["users"]], counts[:, COLUMN["occurrences"]]
    of_users = np.log((counts[:, 1:_USER_CUES] + 0.1) / (users[:, None] + 1))
    of_occurrences = np.log((counts[:, _USER_CUES + 1 :] + 0.05) / (occurrences[:, None] + 1) + 0.01)
    return {
        "researchers": np.log(_researchers(study)),
        "users": np.log(users),
        "occurrences_per_user": np.log(occurrences / users),
        **{f"{cue}_count": np.log(counts[:, COLUMN[cue]] + 0.3) for cue in CUES[1:_USER_CUES]},
        **dict(zip(CUES[1:_USER_CUES], of_users.T, strict=True)),
        **dict(zip(CUES[_USER_CUES + 1 :], of_occurrences.T, strict=True)),
    }


def _time(candidates: Candidates, tags: np.ndarray, papers: np.ndarray) -> Features:
    """A paper's place in the career runs from -0.5 to 0.5. One with no year is taken for the middle."""
    years, held = candidates.analysis.years, candidates.anywhere
    known = np.sort(years[years != UNKNOWN_YEAR]) if years.any() else years
    years = np.where(years == UNKNOWN_YEAR, known[len(known) // 2], years)
    place = (np.searchsorted(known, years) + np.searchsorted(known, years, "right")) / (2 * len(known)) - 0.5
    freshness = np.exp((years - known[-1]) / RECENT_YEARS)
    first, second, recent = (
        np.bincount(held.tags, values[held.papers], len(candidates))[tags]
        for values in (place, place**2, freshness / freshness.sum())
    )
    count = papers[tags]
    return {
        "lateness": first / (count + 1),
        "spread": np.sqrt(np.maximum(second / count - (first / count) ** 2, 0)),
        "recent_share": np.log(recent + 0.003),
    }


def _form(candidates: Candidates, tags: np.ndarray) -> Features:
    example = candidates.first[tags]
    size = candidates.size[example]
    offsets = np.arange(MOST_WORDS)
    inside = offsets < size[:, None]
    places = candidates.start[example, None] + offsets * inside
    words = candidates.analysis.vocabulary[candidates.analysis.tokens[places]]
    classes = (candidates.analysis.tags[places] & TAG_BITS) * inside
    head = np.arange(len(tags)), np.where(_head_comes_last(candidates, tags), size - 1, 0)
    return {
        **{f"{count}_words": candidates.words[tags] == count for count in (1, 2, 3)},
        "parts": np.log1p((words["parts"] * inside).sum(axis=1)),
        "letters": np.log1p((words["length"] * inside).sum(axis=1)),
        "head_letters": np.log1p(words["length"][head].astype(float)),
        "head_is_gerund": classes[head] == VBG,
        "head_is_abstract": words["cues"][head] & ABSTRACT_NOUN > 0,
        "has_adjective": (classes == JJ).any(axis=1),
        "starts_with_verb": (classes[:, 0] == VBG) | (classes[:, 0] == VBN),
        "has_preposition": (classes == IN).any(axis=1),
        "has_conjunction": (classes == CC).any(axis=1),
    }


def _nesting(candidates: Candidates, tags: np.ndarray) -> Features:
    """How much of a tag's use one longer phrase accounts for, and how many longer phrases it is part of."""
    longer = candidates.first[candidates.well_formed & (candidates.words > 1)]
    start, size, uses = (
        candidates.start[longer],
        candidates.size[longer],
        candidates.occurrences[candidates.tag[longer]],
    )
    most = np.zeros(len(candidates) + 1, dtype=np.intp)  # The last place takes what is no candidate.
    extensions = np.zeros(len(candidates) + 1)
    for dropped in (1, 2):
        for inner_start in (start, start + dropped):
            inner = candidates.tag_at[np.maximum(size - dropped, 0), inner_start]
            np.maximum.at(most, inner, uses)
            extensions += np.bincount(inner % len(most), minlength=len(most))
    return {
        "nested": np.minimum(most[tags] / candidates.occurrences[tags], 1),
        "extensions": np.log1p(extensions[tags]),
    }


def _head_comes_last(candidates: Candidates, tags: np.ndarray) -> np.ndarray:
    romance = np.isin(candidates.analysis.languages, ("pt", "es", "fr", "it", "ca", "ro"))
    return ~romance[candidates.language[candidates.first[tags]]]


def _head_and_modifier(candidates: Candidates, tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The words at a tag's two ends, as tags. Where a word is no candidate, the tag stands in for it."""
    example = candidates.first[tags]
    start = candidates.start[example]
    first, last = candidates.tag_at[1, start], candidates.tag_at[1, start + candidates.size[example] - 1]
    first, last = np.where(first < 0, tags, first), np.where(last < 0, tags, last)
    comes_last = _head_comes_last(candidates, tags)
    return np.where(comes_last, last, first), np.where(comes_last, first, last)


def _words(usage: Usage, study: Table, tags: np.ndarray, counts: np.ndarray) -> Features:
    publications = len(usage.candidates.analysis.publications)
    features: Features = {}
    for name, words in zip(("head", "modifier"), _head_and_modifier(usage.candidates, tags), strict=True):
        cue = dict(zip(CUES, np.maximum(_in_study(usage, study, words), counts).T, strict=True))
        features |= {
            f"{name}_own_papers": np.log(usage.papers[words] / publications),
            f"{name}_own_titles": np.sqrt(usage.counts[words, COLUMN["title"]] / publications),
            f"{name}_cohesion": np.log(counts[:, COLUMN["occurrences"]] / cue["occurrences"]),
            f"{name}_users": np.log(cue["users"] / _researchers(study)),
            f"{name}_occurrences_per_user": np.log(cue["occurrences"] / cue["users"]),
        }
        for source in ("title", "venue", "within_keyword", "keyword", "opens", "closes", "after_article"):
            features[f"{name}_{source}"] = np.log((cue[source] + 0.5) / (cue["occurrences"] + 1))
    return features


def _language(usage: Usage, study: Table, tags: np.ndarray) -> Features:
    """People describe themselves in the language of their keywords and of their colleagues."""
    candidates = usage.candidates
    languages, language = candidates.analysis.languages, candidates.language[candidates.first[tags]]
    texts = np.bincount(candidates.language, minlength=len(languages))
    keywords = np.bincount(candidates.language[candidates.whole], minlength=len(languages))
    colleagues = study.look_up(np.array([language_key(name) for name in languages], dtype=np.uint64))[:, 0]
    share = texts / texts.sum()
    return {
        "language_of_texts": share[language],
        "language_of_keywords": ((keywords + share) / (keywords.sum() + 1))[language],
        "language_of_study": ((colleagues + share) / (study.total + 1))[language],
    }


def _ranks(features: Features, phrases: np.ndarray) -> Features:
    """Where each tag stands among the shortlist's phrases, which evens out long and short careers."""
    ranks: Features = {}
    for name in _RANKED:
        values = np.asarray(features[name])
        scale = np.sort(values[phrases])
        below = np.searchsorted(scale, values) + np.searchsorted(scale, values, "right")
        ranks[f"{name}_rank"] = np.log(len(scale) - below / 2 + 1)
    return ranks
