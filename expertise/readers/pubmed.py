"""PubMed, as MEDLINE text or XML. The authors' keywords are OT and KeywordList; MeSH headings are left out."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from expertise.readers import identifiers
from expertise.readers.document import Document, outermost
from expertise.readers.fields import make_work, surname_first
from expertise.readers.tagged import Tagged, read_tagged
from expertise.records import Item, Work

_LINE = re.compile(r"(?=[A-Z\s]{4}[-–—])([A-Z]{2,4})\s*[-–—](?:\s|$)")
_TAGS = "TI BTI TT AB OT OTO DP JT TA LID AID PT FAU AU AUID LA PB"
_WRAPPED = re.compile(r"\n(?: {2,}|\t)(?=\S)")


def read_medline(document: Document) -> Iterator[Item]:
    text = document.text()
    # Lines are unwrapped first so that a long keyword stays one; the places are those in the file.
    places = (f"line {number}" for number, line in enumerate(text.split("\n"), 1) if re.match(r"PMID[-–—](\s|$)", line))
    for record in read_tagged(_WRAPPED.sub(" ", text), _LINE, "PMID", _TAGS):
        yield _medline_work(next(places, record.place), record) if isinstance(record, Tagged) else record


def _medline_work(place: str, record: Tagged) -> Work:
    dois = (value.removesuffix("[doi]") for value in record.each("LID") + record.each("AID") if "[doi]" in value)
    return make_work(
        place,
        title=record.text("TI", "BTI", "TT"),
        abstract=record.text("AB"),
        keywords=record.each("OT") if "NOTNLM" in (record.each("OTO") or ["NOTNLM"]) else [],
        year=record.first("DP"),
        venue=record.first("JT", "TA", "BTI"),
        doi=next(dois, ""),
        type="; ".join(record.each("PT")),
        authors=record.each("FAU", "AU"),
        author_ids={identifiers.orcid(value): "" for value in record.each("AUID")},
        language=record.first("LA"),
        publisher=record.first("PB"),
    )


def read_xml(document: Document) -> Iterator[Item]:
    articles = outermost(document.xml(), lambda node: node.tag in ("PubmedArticle", "PubmedBookArticle"))
    for number, article in enumerate(articles, 1):
        yield _xml_work(f"record {number}", article)


def _texts(node: Element, *paths: str) -> list[str]:
    """The texts at the first of these paths that has any, with those of inner elements such as <i>."""
    found = ([text for inner in node.iterfind(path) if (text := "".join(inner.itertext()).strip())] for path in paths)
    return next(filter(None, found), [])


def _xml_work(place: str, article: Element) -> Work:
    names, ids = [], {}
    for author in article.findall("*/Article/AuthorList/Author") or article.findall("BookDocument/AuthorList/Author"):
        names.append(
            surname_first(_texts(author, "LastName", "CollectiveName"), _texts(author, "ForeName", "Initials"))
        )
        ids[identifiers.orcid(author.findtext("Identifier[@Source='ORCID']", ""))] = names[-1]
    # The paths are exact because the list of references holds DOIs too.
    doi_paths = ("*/ArticleIdList/ArticleId[@IdType='doi']", "*/Article/ELocationID[@EIdType='doi']")
    keywords = [found for found in article.iterfind("*/KeywordList") if found.get("Owner", "NOTNLM") == "NOTNLM"]
    return make_work(
        place,
        title=_texts(article, ".//ArticleTitle", ".//VernacularTitle", ".//BookTitle"),
        abstract=_texts(article, ".//Abstract/AbstractText"),
        keywords=[keyword for found in keywords for keyword in _texts(found, "Keyword")],
        year=_texts(article, ".//PubDate/Year", ".//PubDate/MedlineDate", ".//ArticleDate/Year"),
        venue=_texts(article, ".//Journal/Title", ".//BookTitle"),
        doi=_texts(article, *doi_paths),
        type="chapter" if article.tag == "PubmedBookArticle" else "; ".join(_texts(article, ".//PublicationType")),
        authors=names,
        author_ids=ids,
        language=_texts(article, ".//Language"),
        publisher=_texts(article, ".//PublisherName"),
    )
