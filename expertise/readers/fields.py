"""Builds clean records from a source's raw values. Every reader and service client ends here."""

import re
from collections.abc import Callable
from typing import Any
from unicodedata import normalize

from expertise.readers import identifiers, limits
from expertise.readers.text import plain, squeeze
from expertise.readers.vocabulary import language_code, publication_type
from expertise.records import Person, Work

_NOTHING = {"", "-", "--", "–", "—", "?", "n/a", "#n/a", "#n/d", "na", "nan", "null", "none", "n.d.", "s.d.", "s/d"}
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_GROUPED_YEAR = re.compile(r"([12])[.,' ](\d{3})(?:[.,]0+)?")
_NO_ABSTRACT = re.compile(r"\[?(no abstract( is)?( available)?|abstract not available)\.?\]?", re.I)
_HEADING = re.compile(r"(?:(?:Abstract|Resumo|Resumen|Summary) ?[:.–—] ?|(?:ABSTRACT|RESUMO|RESUMEN)\b[ :.–—-]*)(?=\S)")
_TAGGED_HEADING = re.compile(r"<([\w:]{1,12})>\s*(?:abstract|resumo|resumen|summary)[\s:.]*</\1>", re.I)
# "Abstract We show" has a heading; "Abstract Interpretation of" may not.
_BARE_HEADING = re.compile(
    r"(?:Abstract|Resumo|Resumen) (?=(?:The|This|These|We|In|An?|It|Background|Objectives?|Purpose|Introduction"
    r"|O|Os|As|Est[ea]|Nest[ea]|El|La|En|Se)\b)"
)
_COPYRIGHT = re.compile(r"(?:Copyright:? )?(?:©|\([Cc]\) (?=(?:19|20)\d\d))|Copyright:? (?=(?:19|20)\d\d)")
_INITIALS = re.compile(r"(?:[^\W\d_]\.[ -]?)+[^\W\d_]?|[A-Z]{1,3}|Jr\.?|Sr\.?|I{2,3}")
_NO_AUTHOR = {"others", "et al", "et al.", "[no author name available]", "[anonymous]"}
_IDENTIFIERS: dict[str, tuple[Callable[[str], str], str]] = {
    "email": (identifiers.email, "an e-mail address"),
    "orcid": (identifiers.orcid, "an ORCID iD"),
    "lattes_id": (identifiers.lattes_id, "a Lattes id of 16 digits (in a spreadsheet, format the column as text)"),
    "scopus_id": (identifiers.scopus_id, "a Scopus author id"),
    "openalex_id": (identifiers.openalex_id, "an OpenAlex author id"),
    "language": (language_code, "a language that Perito knows"),
}


def make_work(place: str, **raw: Any) -> Work:
    """A work from values named as its fields. Each may be missing, null, a number, a text or a list."""
    work = Work(place, title=plain(as_text(raw.get("title"))))
    for name, value in raw.items():
        if value and name != "title":
            _set_field(work, name, value)
    if not work.doi and work.url:
        work.doi = identifiers.doi_in_link(work.url)
    if work.title_en and work.title_en.casefold() == work.title.casefold():
        work.title_en = ""
    return work


def _set_field(work: Work, name: str, value: Any) -> None:
    if name == "keywords":
        terms = split_terms(value) if isinstance(value, str) else map(as_text, as_list(value))
        work.keywords = [term for term in dict.fromkeys(map(plain, terms)) if not _is_nothing(term)]
    elif name == "authors":
        names = split_authors(value) if isinstance(value, str) else map(_author_name, as_list(value))
        work.authors = [author for author in map(plain, names) if author and author.lower() not in _NO_AUTHOR]
    elif name == "author_ids":
        work.author_ids = {key: plain(author) for key, author in value.items() if key}
    elif name == "abstract":
        work.abstract = _abstract(" ".join(map(as_text, value)) if isinstance(value, list) else as_text(value))
    elif _is_nothing(text := (squeeze if name in ("doi", "url") else plain)(as_text(value))):
        return
    elif name == "year":
        found = _YEAR.search(
            text if len(text) == 4 and text.isascii() else _GROUPED_YEAR.sub(r"\1\2", normalize("NFKC", text))
        )
        work.year = int(found[1]) if found else None
        if not found:
            work.notes.append(_left_out(text, "a year of four digits"))
    elif name == "doi":
        work.doi = identifiers.doi(text)
        if not work.doi:
            work.notes.append(_left_out(text, "a DOI"))
    elif name == "type":
        work.type = publication_type(text)
        work.source_type = "" if text == work.type else text
    elif name == "language":
        work.language = language_code(text)
    else:
        setattr(work, name, text[: limits.TITLE_CHARACTERS])


def make_person(place: str, **raw: Any) -> Person:
    """A person from values named as their fields. A value that is not what it should be is left out, with a note."""
    person = Person(place)
    for name, value in raw.items():
        text = squeeze(as_text(value))
        if _is_nothing(text) and not (name in ("name", "id") and text.isalpha()):
            continue
        if name in _IDENTIFIERS:
            parse, kind = _IDENTIFIERS[name]
            setattr(person, name, parsed := parse(text[: limits.NAME_CHARACTERS]))
            if not parsed:
                person.notes.append(_left_out(text, kind))
        else:
            setattr(person, name, text)
    if " " in person.id:
        person.id = person.id.replace(" ", "_")
        person.notes.append(f"ids hold no spaces, so this one became “{person.id}”")
    return person


def as_text(value: Any) -> str:
    """The text of a JSON value or a cell; of a list, that of its first member."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return value[0] if value and isinstance(value[0], str) else ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or isinstance(value, dict | bool) else str(value)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def dig(value: Any, *path: str | int) -> Any:
    """`value[a][b]`, or None wherever a source has left out a step or given something else."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def split_terms(text: str) -> list[str]:
    """Keywords typed in one cell. Commas separate them only where nothing clearer does."""
    if "&" in text:
        text = "\n".join(map(plain, text.splitlines()))
    if text.startswith(("['", '["')) and text.endswith("]"):
        return [term.strip(" '\"") for term in re.split(r"""['"], ?['"]""", text[1:-1])]
    separator = next((mark for mark in ";|\n·•" if mark in text.strip()), ",")
    return text.split(separator)


def split_authors(text: str) -> list[str]:
    """Names in one cell, where a comma may separate two people or a surname from its initials."""
    names = split_terms(text)
    if names != text.split(","):
        return names
    return [name for part in re.split(r" (?:and|&) ", text) for name in _split_at_commas(part)]


def _split_at_commas(text: str) -> list[str]:
    parts = [part for part in map(str.strip, text.split(",")) if part]
    if len(parts) == 2 and not all(" " in part for part in parts):
        return [", ".join(parts)]
    names: list[list[str]] = []
    for part in parts:
        if names and _INITIALS.fullmatch(part):
            names[-1].append(part)
        else:
            names.append([part])
    return [", ".join(name) for name in names]


def surname_first(family: Any, given: Any) -> str:
    return ", ".join(filter(None, (as_text(family).strip(), as_text(given).strip())))


def join_title(title: Any, subtitle: Any) -> str:
    title, subtitle = plain(as_text(title)), plain(as_text(subtitle))
    if not title or subtitle.casefold() in title.casefold():
        return title
    return f"{title} {subtitle}" if title.endswith((":", "?", "!", ".")) else f"{title}: {subtitle}"


def _author_name(author: Any) -> str:
    if not isinstance(author, dict):
        return as_text(author)
    family = " ".join(as_text(author.get(part)) for part in ("non-dropping-particle", "family"))
    return surname_first(family, author.get("given")) or as_text(author.get("literal") or author.get("name"))


def _abstract(raw: str) -> str:
    """Without the heading and the copyright line, which would otherwise become tags."""
    text = plain(_TAGGED_HEADING.sub(" ", raw) if "<" in raw else raw)
    if _is_nothing(text) or _NO_ABSTRACT.fullmatch(text):
        return ""
    if heading := _HEADING.match(text) or _BARE_HEADING.match(text):
        text = text[heading.end() :]
    tail = text[-300:]
    if "©" in tail or "opyright" in tail or ") 20" in tail or ") 19" in tail:
        for notice in _COPYRIGHT.finditer(text, len(text) - len(tail)):
            if (before := text[: notice.start()].rstrip()).endswith((".", "?", "!", ")")):
                return before
    return text


def _is_nothing(text: str) -> bool:
    """Spreadsheets and data frames write many things for an empty cell. "Na" is sodium."""
    return len(text) < 5 and text.lower() in _NOTHING and text != "Na"


def _left_out(text: str, kind: str) -> str:
    return f"“{text[:80]}” is not {kind}, and was left out"
