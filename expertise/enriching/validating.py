"""Whether what a service found is the publication that was asked about. A search's own score says nothing of that."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from expertise.importing import names, titles
from expertise.models.records import Publication
from expertise.readers.text import fold
from expertise.records import Work

_ARTICLES = {"a", "an", "the", "and", "o", "os", "as", "el", "la", "los", "las"}
_PLAUSIBLE = 0.8


def judge_hits(publication: Publication, owners: Iterable[str], hits: list[Work]) -> tuple[Work | None, list[Work]]:
    """The hit that is surely this publication, or else those that a person should look at."""
    plausible = [
        hit
        for hit in {hit.doi: hit for hit in hits}.values()
        if _years_agree(publication, hit)
        and (_shares_author(publication, owners, hit) or not hit.authors)
        and (_has_same_title(publication, hit) or _similarity(publication, hit) >= _PLAUSIBLE)
    ]
    alike = [hit for hit in plausible if _has_same_title(publication, hit) and not _is_other_version(publication, hit)]
    if len(alike) == 1 and alike[0].authors:
        is_dated = publication.year and alike[0].year
        if len(fold(publication.title).split()) >= (4 if is_dated else 7):
            return alike[0], []
    return None, plausible


def describes(publication: Publication, owners: Iterable[str], work: Work) -> bool:
    """For a look-up by DOI, which may have been mistyped or be that of the whole book."""
    if not work.title:
        return _years_agree(publication, work)
    if _has_same_title(publication, work) or _similarity(publication, work) >= 0.6:
        return True
    is_volume = work.type == "book" and publication.type != "book"
    is_translated = publication.language not in ("", work.language or "en")
    is_dated_alike = bool(publication.year and work.year) and _years_agree(publication, work)
    return is_translated and is_dated_alike and not is_volume and _shares_author(publication, owners, work)


def _years_agree(publication: Publication, work: Work) -> bool:
    return not (publication.year and work.year) or abs(publication.year - work.year) <= 1


def _is_other_version(publication: Publication, hit: Work) -> bool:
    """A preprint, a review or last year's conference abstract may bear the title of the article."""
    if hit.type in ("preprint", "dataset", "peer review", "component"):
        return hit.type != publication.type
    return {publication.type, hit.type} == {"article", "conference"} and publication.year != hit.year


def _shares_author(publication: Publication, owners: Iterable[str], work: Work) -> bool:
    ours = {surname for name in (*owners, *publication.authors[:50]) for surname in names.surnames(name)}
    return any(not ours.isdisjoint(names.surnames(name)) for name in work.authors)


def _similarity(publication: Publication, work: Work) -> float:
    theirs = titles.trigrams(work.title)
    return max(titles.similarity(titles.trigrams(ours), theirs) for ours in (publication.title, publication.title_en))


def _has_same_title(publication: Publication, work: Work) -> bool:
    """Either may lack the other's subtitle."""
    return any(
        _are_same(ours, work.title) or _are_same(_main(ours), work.title) or _are_same(ours, _main(work.title))
        for ours in filter(None, (publication.title, publication.title_en))
    )


def _main(title: str) -> str:
    """Without its subtitle, unless that is what tells it from others: "...: part 2", "...: a reply"."""
    main, _, subtitle = title.partition(":")
    return main if titles.same_numbers(subtitle, "") and not titles.is_generic(subtitle) else title


def _are_same(one: str, other: str) -> bool:
    """But for case, accents, punctuation, articles and one slip in a long word."""
    first, second = ([word for word in fold(title).split() if word not in _ARTICLES] for title in (one, other))
    if not titles.same_numbers(one.rstrip("."), other.rstrip(".")):
        return False
    if "".join(first) == "".join(second):
        return True
    slips = [(a, b) for a, b in zip(first, second, strict=False) if a != b]
    if len(first) != len(second) or len(slips) != 1:
        return False
    word, twin = slips[0]
    return len(word) > 6 and word[:5] == twin[:5] and SequenceMatcher(None, word, twin).ratio() >= 0.87
