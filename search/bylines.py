"""Finding a manuscript's authors among a study's researchers."""

import re
from collections import defaultdict

from expertise.errors import Refusal
from expertise.importing.names import compatible, surnames
from expertise.models.studies import Study
from expertise.readers.fields import split_authors

MAX_AUTHORS = 200
MAX_CHARACTERS = 10_000
# What ties a name to an affiliation or a footnote.
_FOOTNOTES = re.compile(r"[\d¹²³⁴⁵⁶⁷⁸⁹*†‡]")


def match_authors(study: Study, byline: str) -> tuple[dict[int, str], list[str]]:
    """The researchers who may be its authors, and the names that fit nobody."""
    lines = re.split(r"[\n&]|\band\b", _FOOTNOTES.sub("", byline[:MAX_CHARACTERS]))
    typed = [name for line in lines for name in split_authors(line.strip(" ,\r"))]
    if len(byline) > MAX_CHARACTERS or len(typed) > MAX_AUTHORS:
        raise Refusal(f"Name {MAX_AUTHORS} authors at most.")
    cited_as = defaultdict(list)
    for researcher, name, aliases in study.researchers.values_list("id", "name", "aliases") if typed else []:
        for spelling in (name, *aliases):
            for surname in surnames(spelling):
                cited_as[surname].append((researcher, name, spelling))
    authors, unknown = {}, []
    for author in typed:
        candidates = (each for surname in surnames(author) for each in cited_as[surname])
        found = {researcher: name for researcher, name, spelling in candidates if compatible(author, spelling)}
        authors.update(found)
        if not found:
            unknown.append(author)
    return authors, unknown
