"""Finding publications for a query."""

from collections import defaultdict

import numpy as np
from django.db.models import Sum
from django.urls import reverse

from expertise.models.records import Authorship, Publication
from expertise.models.studies import Study
from recommenders.expert_finding import score_pairs
from search.hits import LIST_LENGTH, Entry, Found, Hit, excerpt, first_match, highlight
from search.index.postings import find_mentions
from search.models import Expert
from search.queries import Query

SHOWN_AUTHORS = 8


def find_publications(study: Study, query: Query, area: str = "") -> Found:
    """Those with every word, or failing that with some: titles before abstracts, and the newer first among equals."""
    mentions, capped = find_mentions(study, query, area)
    scores = score_pairs(mentions, Expert.objects.filter(study=study).aggregate(n=Sum("publications"))["n"] or 0)
    complete, note = mentions.complete, ""
    if complete.any():
        mentions, scores = mentions.where(complete), scores[complete]
    elif len(scores):
        note = "No publication has all of these words. These have some of them."
    ranked = mentions.publications[np.lexsort((-mentions.years, -scores))]
    first = np.sort(np.unique(ranked, return_index=True)[1])
    return Found(_describe(study, ranked[first[:LIST_LENGTH]].tolist(), set(query.terms)), len(first), note, capped)


def _describe(study: Study, ids: list[int], words: set[str]) -> list[Hit]:
    rows = Publication.objects.filter(id__in=ids).values_list("id", "title", "title_en", "abstract", "venue", "year")
    publications = {row[0]: row[1:] for row in rows}
    authors = defaultdict(list)
    keywords: dict[int, list[str]] = defaultdict(list)
    pairs = Authorship.objects.filter(publication__in=ids).order_by("id")
    for publication, researcher, name, theirs in pairs.values_list(
        "publication", "researcher", "researcher__name", "keywords"
    ):
        authors[publication].append((researcher, name))
        keywords[publication] += theirs

    hits = []
    for publication in filter(publications.__contains__, ids):
        title, english, abstract, venue, year = publications[publication]
        listed = "; ".join(dict.fromkeys(keywords[publication]))
        fields = {"title": title, "English title": english, "keywords": listed, "venue": venue, "abstract": abstract}
        matched = [name for name, text in fields.items() if first_match(text, words) is not None]
        only_keywords = "keywords" in matched and "abstract" not in matched
        snippet = excerpt(listed if only_keywords else abstract or listed, words)
        url = reverse("publication", args=[study.slug, publication])
        entry = Entry(
            key=f"p{publication}", id=publication, title=title, topic=title, snippet=snippet or venue, url=url
        )
        hits.append(
            Hit(
                entry,
                highlight(title, words),
                line=highlight(" · ".join(str(part) for part in (year, venue) if part), words),
                reason=f"Matches in {', '.join(matched)}." if matched else "",
                snippet=highlight(snippet, words),
                authors=authors[publication][:SHOWN_AUTHORS],
            )
        )
    return hits
