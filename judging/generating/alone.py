"""The profile of one bibliography, with no study and no database."""

import shlex
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from expertise.errors import Refusal
from expertise.importing.report import Line
from expertise.importing.titles import title_key
from expertise.readers.files import read_paths, works_in
from expertise.records import Person, Question, Skipped, Work
from recommenders.names import PERITO
from recommenders.periods import Span
from recommenders.profiling import Settings, build_profiles
from recommenders.records import Bibliography, Publication


class FoundTag(NamedTuple):
    tag: str
    score: float
    publications: list[str]  # titles


def profile_file(path: Path, top: int, span: Span, researcher: str, warn: Callable[[str], None]) -> list[FoundTag]:
    works, language = _read_works(path, researcher, warn)
    # A file may list a publication twice, as ORCID does once for each source. The fullest record stands for all.
    fullest_last = sorted(works, key=lambda work: len(work.abstract) + len(work.keywords))
    distinct = {(title_key(work.title), work.year): work for work in fullest_last if span.holds(work.year)}
    if not distinct:
        raise Refusal(f"{path} holds no publications from those years.")
    ordered = sorted(distinct.values(), key=lambda work: (-(work.year or 0), work.title))
    papers = [Publication(at, w.title, w.abstract, w.keywords, w.venue, w.year) for at, w in enumerate(ordered)]
    settings = Settings(recommenders=[PERITO], depth=max(top, 50), pool_size=max(top, 20))
    profile = build_profiles({"": Bibliography(papers, language)}, settings)[""]
    if not profile.rankings[PERITO]:
        raise Refusal(f"The publications in {path} give no well-formed tag.")
    return [
        FoundTag(profile.tags[tag].text, score, [papers[paper].title for paper in profile.tags[tag].publications])
        for tag, score in profile.rankings[PERITO][:top]
    ]


def _read_works(path: Path, researcher: str, warn: Callable[[str], None]) -> tuple[list[Work], str]:
    """One person's publications, and the language that they declared."""
    people: dict[str, list[Work]] = defaultdict(list)
    language = ""
    for source in read_paths([path]):
        for item in source.items:
            if isinstance(item, Question) or (isinstance(item, Skipped) and not item.place):
                raise Refusal(f"{source.name}: {item.cause}.")
            if isinstance(item, Skipped):
                warn(f"Skipped {Line(source.name, item.place, item.cause)}.")
            owner = item if isinstance(item, Person) else Person()
            if works_in(item) and researcher.casefold() in ("", owner.id.casefold(), owner.name.casefold()):
                people[owner.id or owner.name] += works_in(item)
                language = owner.language or language
    if not people:
        raise Refusal(f"{path} holds no publications" + (f" of “{researcher}”." if researcher else "."))
    if len(named := list(filter(None, people))) > 1:
        raise Refusal(
            f"{path} holds the publications of {len(named):,} people. "
            f"Choose one, as in --researcher {shlex.quote(named[0])}, or `import` them all into a study."
        )
    return [work for works in people.values() for work in works], language
