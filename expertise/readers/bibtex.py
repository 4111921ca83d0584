"""BibTeX and BibLaTeX, as Google Scholar, DBLP, Zotero, Scopus, Web of Science and ORCID write them."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache

import bibtexparser
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Entry, ParsingFailedBlock, String
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from expertise.readers import limits
from expertise.readers.document import Document
from expertise.readers.fields import join_title, make_work, split_terms
from expertise.readers.wos import pair_orcids
from expertise.records import Item, Skipped, Work

# Both libraries log what they cannot parse, which we report with its place instead.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)

_SYMBOLS = {
    **{"LaTeX": "LaTeX", "TeX": "TeX", "textless": "<", "textgreater": ">", "textquotesingle": "'"},
    **{"textquotedbl": '"', "textunderscore": "_", "textpercent": "%%", "textampersand": "&", "slash": "/"},
}
_FONTS = ("texttt", "textsf", "textup", "textnormal", "mbox", "url")
_MACROS = get_default_latex_context_db()
_MACROS.add_context_category(
    "bibliographies",
    prepend=True,
    macros=[MacroTextSpec(*symbol) for symbol in _SYMBOLS.items()] + [MacroTextSpec(f, discard=False) for f in _FONTS],
)
_LATEX = LatexNodes2Text(latex_context=_MACROS)
_BARE_SPECIAL = re.compile(r"(?<!\\)([%&#])")
_PRICE = re.compile(r"(?<!\\)\$(?=\s?\d)")
_DOTLESS_I = re.compile("ı(?=[\u0300-\u036f])")
_NEEDS_LATEX = re.compile(r"[\\$~]|--|``|''")
_LINK_TARGET = re.compile(r"\\href\s*\{[^{}]*\}")
_LATEX_FAULTS = (AttributeError, IndexError, KeyError, TypeError, ValueError)  # from a macro that lacks its arguments
# What people do to files by hand, and the parser would misread. No repair changes the number of lines.
_REPAIRS = (
    # An entry or a field that is commented out.
    (re.compile(r"^[ \t]*%[% \t]*(?:@|[\w-]+[ \t]*=).*", re.M), ""),
    # An entry with no key.
    (re.compile(r"(@(?!(?i:string|comment))[A-Za-z]{1,20}\{)(?=\s{0,20}[A-Za-z]{1,20} ?= ?[{\"])"), r"\1key,"),
    # No comma between two fields.
    (
        re.compile(
            r"([}\"])(?=\s{1,40}(?:title|author|year|date|journal|booktitle|abstract|keywords|doi|url|pages|volume"
            r"|number|publisher|month|note)\s{0,20}=\s{0,20}[{\"\d])",
            re.I,
        ),
        r"\1,",
    ),
)
_PIECE = re.compile(r'[{}"#]')


def read(document: Document) -> Iterator[Item]:
    return parse(document.text())


def parse(text: str) -> Iterator[Item]:
    for fault, repair in _REPAIRS:
        text = fault.sub(repair, text)
    strings: dict[str, str] = {}
    entries: list[Entry | Skipped] = []
    for block in bibtexparser.parse_string(text, parse_stack=[]).blocks:
        # A repeated key or field spoils nothing that we need.
        while isinstance(block, ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block
        if isinstance(block, String):
            strings[block.key.lower()] = _value(block.value, strings)
        elif isinstance(block, Entry):
            entries.append(block)
        elif isinstance(block, ParsingFailedBlock):
            entries.append(
                Skipped(_place(block.start_line), "a brace, quotation mark or comma is missing in the entry")
            )
    by_key = {entry.key.lower(): entry for entry in entries if isinstance(entry, Entry)}
    for entry in entries:
        if isinstance(entry, Skipped):
            yield entry
            continue
        fields = _fields(entry, strings)
        if parent := by_key.get(fields.get("crossref", "").lower() or "\n"):
            inherited = _fields(parent, strings)
            fields = {"year": inherited.get("year", ""), "booktitle": inherited.get("title", ""), **fields}
        try:
            yield _work(_place(entry.start_line), entry.entry_type, fields)
        except RecursionError:
            yield Skipped(_place(entry.start_line), "its braces are nested too deeply")


def _place(line: int | None) -> str:
    return f"line {(line or 0) + 1}"


def _fields(entry: Entry, strings: dict[str, str]) -> dict[str, str]:
    """A comment after one field comes out as the beginning of the next one's name."""
    fields = reversed(entry.fields)
    return {field.key.rpartition("\n")[2].strip().lower(): _value(field.value, strings) for field in fields}


def _value(raw: str, strings: dict[str, str]) -> str:
    """A field without its braces or quotes, with @string names replaced and "#" joins made."""
    pieces, depth, quoted, start = [], 0, False, 0
    for mark in _PIECE.finditer(raw) if "#" in raw else ():
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not quoted:
            pieces.append(raw[start : mark.start()].strip())
            start = mark.end()
    pieces.append(raw[start:].strip())
    values = (piece[1:-1] if piece[:1] in '{"' else strings.get(piece.lower(), piece) for piece in pieces[:100])
    return "".join(values)[: limits.ABSTRACT_CHARACTERS + 1]


def _work(place: str, entry_type: str, fields: dict[str, str]) -> Work:
    def text(*names: str) -> str:
        return _from_latex(" ".join(next(filter(None, map(fields.get, names)), "").split()))

    # In Scopus's exports "keywords" holds index terms.
    from_scopus = (
        "author_keywords" in fields or fields.get("source") == "Scopus" or "scopus.com" in fields.get("url", "")
    )
    keywords = text("author_keywords") if from_scopus else text("keywords", "keyword")
    authors = split_multiple_persons_names(" ".join((fields.get("author") or fields.get("editor", "")).split()))
    return make_work(
        place,
        title=join_title(text("title"), text("subtitle")),
        abstract=text("abstract"),
        keywords=keywords.split(";") if from_scopus or "unique-id" in fields else split_terms(keywords),
        year=text("year", "date"),
        venue=text("journal", "journaltitle", "booktitle", "school", "institution"),
        doi=re.sub(r"[{}]", "", fields.get("doi", "").replace(r"\textunderscore", "_")),
        url=re.sub(r"[{}\\]", "", fields.get("url", "")),
        type=entry_type,
        authors=[_from_latex(author) for author in authors],
        author_ids=pair_orcids(text("orcid-numbers")),
        language=text("language", "langid"),
        publisher=text("publisher"),
    )


@lru_cache(maxsize=4096)
def _from_latex(value: str) -> str:
    if not _NEEDS_LATEX.search(value):
        return value.replace("{", "").replace("}", "")
    # Exports leave %, & and $ unescaped, where LaTeX would drop the rest of the line or begin a formula.
    value = _BARE_SPECIAL.sub(r"\\\1", _LINK_TARGET.sub("", value))
    if (value.count("$") - value.count(r"\$")) % 2:
        value = re.sub(r"(?<!\\)\$", r"\\$", value)
    elif len(_PRICE.findall(value)) == value.count("$"):
        value = _PRICE.sub(r"\\$", value)
    try:
        text = _LATEX.latex_to_text(value)
    except _LATEX_FAULTS:
        text = " ".join(map(_word_from_latex, value.split()))
    return _DOTLESS_I.sub("i", text)


def _word_from_latex(word: str) -> str:
    try:
        return _LATEX.latex_to_text(word)
    except _LATEX_FAULTS:
        return re.sub(r"\\[a-zA-Z]+|[{}\\]", "", word)
