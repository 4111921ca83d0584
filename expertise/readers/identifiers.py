"""Each function finds one kind of identifier in what was typed, and returns its one spelling or an empty string."""

import re
from urllib.parse import unquote

_DOI = re.compile(r"(?<!\d)10\.\d{1,9}(?:\.\d{1,9}){0,3}/\S{1,250}")
_ORCID = re.compile(r"(?<!\d)(\d{4})[-‐–\s]?(\d{4})[-‐–\s]?(\d{4})[-‐–\s]?(\d{3}[\dX])(?!\d)")
_EMAIL = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,64}@(?:[^\W_][\w-]{0,62}\.){1,8}[^\W\d_][\w-]{1,62}")
_LATTES = re.compile(r"(?:.*lattes\.cnpq\.br/|'|)(\d{1,16})/?")
_SCOPUS = re.compile(r"(?:.*authorId=|'|)(\d{6,12})(?:&.*)?", re.I)
_OPENALEX = re.compile(r"(?:.*openalex\.org/(?:authors/)?|)(A\d{1,12})", re.I)
_ROR = re.compile(r"(?:.*ror\.org/|)(0[a-z0-9]{6}\d\d)/?")


def doi(text: str) -> str:
    found = _DOI.search(unquote(text) if "%" in text else text)
    if not found:
        return ""
    value = found[0].lower().replace("\\", "").rstrip(".,;\"'}")
    for opening, closing in ("[]", "()", "<>"):
        if value.endswith(closing) and value.count(closing) > value.count(opening):
            value = value[:-1]
    return value if value.isprintable() and not value.endswith("/") else ""


def doi_in_link(url: str) -> str:
    """A DOI from an address that can be nothing else; publishers' addresses append paths to it."""
    return doi(url) if re.search(r"doi\.org/|^\[?doi:", url, re.I) else ""


def orcid(text: str) -> str:
    found = _ORCID.search(text.upper())
    return "-".join(found.groups()) if found else ""


def email(text: str) -> str:
    """The first address in a cell such as "Ana <ana@example.org>; ana@example.com"."""
    words = (word.strip("'.") for word in re.split(r"[\s<>;,:()\[\]\"]+", text))
    return next((word.lower() for word in words if len(word) < 255 and _EMAIL.fullmatch(word)), "")


def lattes_id(text: str) -> str:
    """Sixteen digits; spreadsheets drop the leading zeros."""
    found = _LATTES.fullmatch(text)
    return found[1].zfill(16) if found and int(found[1]) else ""


def scopus_id(text: str) -> str:
    found = _SCOPUS.fullmatch(text)
    return found[1] if found else ""


def openalex_id(text: str) -> str:
    found = _OPENALEX.fullmatch(text)
    return found[1].upper() if found else ""


def ror_id(text: str) -> str:
    found = _ROR.fullmatch(text.strip().lower())
    return found[1] if found else ""
