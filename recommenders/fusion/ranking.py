"""From a researcher's candidates to their topics, best first."""

from collections.abc import Iterator

import numpy as np

from recommenders.fusion.duplicates import Phrase, distinct_places
from recommenders.fusion.features import shortlist
from recommenders.fusion.network import Network
from recommenders.fusion.usage import Usage
from recommenders.fusion.verdicts import PLACES, Verdicts
from recommenders.periods import weight_in_span
from recommenders.tables import Table
from recommenders.text.candidates import Candidates
from recommenders.text.word_classes import STOP
from recommenders.thesis import Scored

SHORTLIST = 300
TOPICS_PER_YEAR = 4


class Topics:
    """One researcher's scored shortlist. `judge` is their number in the verdicts, whose own grades are left out."""

    def __init__(
        self, candidates: Candidates, study: Table, network: Network, verdicts: Verdicts, judge: int, depth: int
    ) -> None:
        self.candidates, self.depth = candidates, depth
        self.tags, self.scores = np.zeros(0, dtype=np.intp), np.zeros(0)
        self.prior: list[int] = []  # the keys of the best tags before anyone's grades count
        if len(candidates):
            tags, features, _ = shortlist(Usage(candidates), study, max(SHORTLIST, 2 * depth))
            # Rounded, so that the last bits of a product cannot reorder tags on another machine.
            scores = np.round(network.score(features), 4)
            self.prior = candidates.keys[tags[np.argsort(-scores, kind="stable")[:PLACES]]].tolist()
            scores += verdicts.correction(candidates.keys[tags], judge)
            order = np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]
            self.tags, self.scores = tags[order], scores[order]

    def rank(self, allowed: np.ndarray) -> Scored:
        """The best of the career, followed by the best of each year. Scores are odds relative to the first tag's."""
        tags, scores = self.tags[allowed[self.tags]], self.scores[allowed[self.tags]]
        odds = np.exp(scores - scores[:1])
        wanted = np.arange(len(tags)) < self.depth + self.depth // 2 + 10  # Some will turn out to be duplicates.
        yearly = self._best_of_each_year(tags, odds)
        places = np.flatnonzero(wanted | yearly)
        places = places[list(distinct_places(self._phrases(tags[places])))]
        places = places[(np.arange(len(places)) < self.depth) | yearly[places]]
        return tags[places], np.round(odds[places], 6)

    def _best_of_each_year(self, tags: np.ndarray, odds: np.ndarray) -> np.ndarray:
        held = self.candidates.anywhere
        years, year_of = np.unique(self.candidates.analysis.years, return_inverse=True)
        row = np.full(len(self.candidates), len(tags))  # The spare last row takes all other candidates.
        row[tags] = np.arange(len(tags))
        cells = np.bincount(row[held.tags] * len(years) + year_of[held.papers], minlength=(len(tags) + 1) * len(years))
        papers = cells.reshape(len(tags) + 1, len(years))[:-1]
        weights = weight_in_span(odds[:, None], papers, papers.sum(axis=1, keepdims=True))
        best = np.zeros(len(tags), dtype=bool)
        best[np.argsort(-weights, axis=0, kind="stable")[:TOPICS_PER_YEAR]] = True
        return best

    def _phrases(self, tags: np.ndarray) -> Iterator[Phrase]:
        candidates, examples = self.candidates, self.candidates.first[tags]
        english = [candidates.analysis.languages[at] == "en" for at in candidates.language[examples].tolist()]
        spans = candidates.spans(examples, candidates.analysis.tags < STOP)
        for (words, content), uses, in_english in zip(
            spans, candidates.occurrences[tags].tolist(), english, strict=True
        ):
            yield Phrase(words, content, uses, in_english)
