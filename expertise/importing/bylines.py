"""Gives the publications of a bibliography to the researchers who wrote them, or to the review list."""

from collections import defaultdict
from dataclasses import asdict

from expertise.importing import names
from expertise.importing.intake import Origin
from expertise.importing.report import Line, Report
from expertise.importing.titles import fingerprint, title_key
from expertise.models.imports import Doubt
from expertise.models.records import Researcher
from expertise.models.studies import Study
from expertise.records import Work

_ID_FIELDS = ("orcid", "scopus_id", "openalex_id")


class Bylines:
    def __init__(self, researchers: list[Researcher], works: list[Work]) -> None:
        self._by_id = {value: each for each in researchers for name in _ID_FIELDS if (value := getattr(each, name))}
        self._by_surname: dict[str, set[Researcher]] = defaultdict(set)
        self._by_initial: dict[tuple[str, str], set[Researcher]] = defaultdict(set)
        for researcher in researchers:
            for name in (researcher.name, *researcher.aliases):
                for surname in names.surnames(name):
                    self._by_surname[surname].add(researcher)
                    self._by_initial[surname, names.words(name)[0][0]].add(researcher)
        self._initials: dict[str, set[str]] = defaultdict(set)
        self._candidates: dict[str, list[Researcher]] = {}
        for author in {author for work in works for author in work.authors}:
            found: set[Researcher] = set()
            for surname in names.surnames(author):
                self._initials[surname].add(initial := names.words(author)[0][0])
                found |= self._by_initial.get((surname, initial), set())
            fitting = (each for each in found if any(names.compatible(author, n) for n in (each.name, *each.aliases)))
            self._candidates[author] = sorted(fitting, key=lambda each: each.id)

    def match(self, work: Work) -> tuple[list[Researcher], dict[str, list[Researcher]]]:
        """Who surely wrote it, and for each doubtful author, who they might be."""
        sure = dict.fromkeys(self._by_id[key] for key in work.author_ids if key in self._by_id)
        open_authors = {}
        for author in work.authors:
            candidates = self._candidates[author]
            if not candidates or any(each in sure for each in candidates):
                continue
            ids = [key for key, name in work.author_ids.items() if name == author]
            # Scopus and OpenAlex split one person among several ids, but nobody has two ORCID iDs.
            has_orcid = any("-" in key for key in ids)
            if not any(key in self._by_id for key in ids) and (
                candidates := [each for each in candidates if not (has_orcid and each.orcid)]
            ):
                open_authors[author] = candidates, ids
        doubts = {}
        is_only_one = not sure and len(open_authors) == 1
        for author, (candidates, ids) in open_authors.items():
            has_other_id = candidates[0].scopus_id and any(key.isdigit() for key in ids)
            if len(candidates) == 1 and not has_other_id and self._is_sure(author, candidates[0], is_only_one):
                sure[candidates[0]] = None
            else:
                doubts[author] = candidates
        return list(sure), doubts

    def _is_sure(self, author: str, researcher: Researcher, is_only_one: bool) -> bool:
        """A name that fits one researcher alone may be an outsider's, if it is a common surname and an initial."""
        spellings = [name for name in (researcher.name, *researcher.aliases) if names.compatible(author, name)]
        if any(names.spelled_out(author, name) for name in spellings):
            return True
        written = names.words(author)
        if not any(written[-1] == names.words(name)[-1] for name in spellings):
            return False
        bearers = len(self._initials[written[-1]])
        is_rare = len(self._by_surname[written[-1]]) <= 1 and bearers <= 1
        return (
            is_rare
            or (is_only_one and bearers <= 2)
            or any(len(names.words(name)) == len(written) > 2 for name in spellings)
        )


def disowning(title: str, researcher: int) -> int:
    """The digest of the settled doubt which says that this paper is not this researcher's."""
    return fingerprint(f"{title_key(title)} is not by {researcher}".encode())


def attribute(
    study: Study, researchers: list[Researcher], bibliography: list[tuple[Origin, Work]], report: Report
) -> list[tuple[int, Origin, Work]]:
    """Each publication with each of its researchers. Doubts that the admin has settled are not raised again."""
    if not researchers:
        for origin in dict.fromkeys(origin for origin, _ in bibliography):
            cause = "it is a bibliography, and the study has nobody to give it to; import a roster with it or before it"
            report.skipped.append(Line(origin.name, "", cause))
        return []
    bylines = Bylines(researchers, [work for _, work in bibliography])
    known = {digest: rest for digest, *rest in study.doubts.values_list("digest", "settled", "researcher")}
    pairs, raised, cleared = [], {}, []
    for origin, work in bibliography:
        sure, doubts = bylines.match(work)
        owners = [researcher.id for researcher in sure]
        paper = f"{title_key(work.title)} {work.year} {work.doi}"
        is_open = False
        for author in work.authors if known else doubts:
            digest = fingerprint(f"{paper} {author}".encode())
            settled, chosen = known.get(digest, (False, None))
            if settled:
                owners += [chosen] if chosen else []
            elif author in doubts:
                is_open = True
                raised[digest] = Doubt(
                    study=study,
                    digest=digest,
                    author=author,
                    candidates=[researcher.id for researcher in doubts[author]],
                    work=asdict(work),
                    source=origin.path,
                    format=origin.format,
                )
            elif digest in known:
                cleared.append(digest)
        report.publications["doubtful"] += is_open
        owners = [owner for owner in dict.fromkeys(owners) if not known or disowning(work.title, owner) not in known]
        pairs += [(owner, origin, work) for owner in owners]
        if not owners and not is_open:
            cause = "none of its authors is in the study" if work.authors else "it names no author"
            report.skipped.append(Line(origin.name, work.place, cause))
    study.doubts.filter(digest__in=cleared).delete()
    Doubt.objects.bulk_create(
        raised.values(),
        batch_size=500,
        update_conflicts=True,
        unique_fields=["study", "digest"],
        update_fields=["candidates", "work"],
    )
    return pairs
