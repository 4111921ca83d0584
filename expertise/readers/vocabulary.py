"""The words that sources use for publication types and languages."""

from functools import lru_cache

from expertise.readers.text import fold


def by_synonym(table: dict[str, str]) -> dict[str, str]:
    """Turn {"term": "synonym, synonym"} into a look-up from each folded synonym, spaces removed, to its term."""
    return {compact(word): term for term, words in table.items() for word in [term, *words.split(",")]}


def compact(text: str) -> str:
    return fold(text).replace(" ", "")


_TYPES = by_synonym(
    {
        "article": "journal article, article journal, journal, jour, ejour, jfull, j, research article, review, "
        "review article, article in press, short survey, data paper, brief report, "
        "artigo, artigo publicado, artigo em periódico, "
        "artigo de periódico, artigo aceito para publicação, periódico, artículo, artículo de revista",
        "conference": "inproceedings, conference paper, paper conference, proceedings article, proceedings paper, "
        "conference abstract, conference poster, meeting abstract, conf, cpaper, c, congress, trabalho em eventos, "
        "trabalho em evento, congresso, conferência, anais, congreso, ponencia",
        "chapter": "incollection, inbook, book chapter, book section, book part, chap, echap, capítulo, "
        "capítulo de livro, capítulo de livro publicado, capítulo de libro",
        "book": "monograph, edited book, reference book, proceedings, edbook, ebook, b, livro, libro, "
        "livro publicado ou organizado",
        "thesis": "phdthesis, mastersthesis, dissertation, dissertation thesis, thes, tese, dissertação, tesis",
        "preprint": "posted content, working paper, unpublished, unpb, manuscript",
        "report": "techreport, technical report, rprt, relatório, informe",
        "dataset": "data",
        "software": "comp, computer program",
        "patent": "pat, p, patente",
        "other": "outro, otro, editorial, editorial material, letter, note, erratum",
    }
)
_LANGUAGES = by_synonym(
    {
        "en": "eng, english, inglês, inglés, american, british",
        "pt": "por, portuguese, português, portugués, brazil, brazilian",
        "es": "spa, spanish, espanhol, español, castellano",
        "fr": "fre, fra, french, francês, francés, français",
        "de": "ger, deu, german, ngerman, alemão, alemán, deutsch",
        "it": "ita, italian, italiano",
        "nl": "dut, nld, dutch, holandês",
        "ca": "cat, catalan, catalão, català",
        "el": "gre, ell, greek, grego, griego",
        "pl": "pol, polish, polonês, polaco",
        "tr": "tur, turkish, turco",
        "ru": "rus, russian, russo, ruso",
        "zh": "chi, zho, chinese, chinês, chino",
        "ja": "jpn, japanese, japonês",
        "ko": "kor, korean, coreano",
        "ar": "ara, arabic, árabe",
    }
)
_UNSTATED_TYPES = {"", "misc", "gen", "generic", "document", "na", "unknown"}


@lru_cache(maxsize=1024)
def publication_type(text: str) -> str:
    """Our word for a type. One that we do not know is kept, in lower case; "misc" and its kin say nothing."""
    words = [compact(part) for part in text.split(";")]
    if known := next((_TYPES[word] for word in words if word in _TYPES), ""):
        return known
    return "" if words[0] in _UNSTATED_TYPES else fold(text)[:40]


@lru_cache(maxsize=1024)
def language_code(text: str) -> str:
    """The ISO 639-1 code for "pt-BR", "por" or "Português"; empty when there is none."""
    first = fold(text).partition(" ")[0]
    return _LANGUAGES.get(first, first if len(first) == 2 and first.isascii() and first.isalpha() else "")
