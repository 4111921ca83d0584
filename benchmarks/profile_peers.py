"""YAKE and KeyBERT on the benchmark sets. `benchmarks.profiles` runs this with the peers' own Python.

It prints a line for each researcher and peer, in the format of the `profiles` export. Both read titles and keywords.
"""

import json
from collections.abc import Sequence
from functools import cache

import numpy as np
from keybert import KeyBERT
from keybert.backend import BaseEmbedder
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from yake import KeywordExtractor

from benchmarks.profile_sets import SETS, read_set
from recommenders.embeddings import load_embedder

# KeyBERT embeds every candidate, so it is given only the commonest. A career is the mean of a sample of its papers.
CANDIDATES, PAPERS = 80, 16


class MiniLM(BaseEmbedder):
    """KeyBERT's default model, quantized, which spares installing torch."""

    def __init__(self) -> None:
        self.embed_one = cache(lambda text: load_embedder().embed([text])[0])

    def embed(self, documents: Sequence[str], verbose: bool = False) -> np.ndarray:
        return np.array([self.embed_one(text) for text in documents])


def main() -> None:
    embedder = MiniLM()
    for name in SETS:
        people, language = read_set(name), "pt" if name == "lattes" else "en"
        yake = KeywordExtractor(lan=language, n=3, top=10)
        stop_words = sorted(ENGLISH_STOP_WORDS | (yake.stopword_set if language == "pt" else set()))
        for person in people.interests:
            papers = [". ".join([paper.title, *paper.keywords]) for paper in people.bibliographies[person].publications]
            text = ". ".join(papers)
            career = embedder.embed(papers[:: len(papers) // PAPERS + 1]).mean(axis=0, keepdims=True)
            candidates = CountVectorizer(ngram_range=(1, 3), stop_words=stop_words, max_features=CANDIDATES)
            found = {
                "YAKE": yake.extract_keywords(text),
                "KeyBERT": KeyBERT(embedder).extract_keywords(
                    text, vectorizer=candidates, doc_embeddings=career, top_n=10
                ),
            }
            for peer, tags in found.items():
                print(json.dumps({"researcher": person, "recommender": peer, "tags": [tag for tag, _ in tags]}))


if __name__ == "__main__":
    main()
