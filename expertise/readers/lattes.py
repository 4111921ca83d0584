"""Lattes CVs. Only what is named here leaves the file: no identity number, birth data or postal address."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from expertise.readers.document import Document, outermost
from expertise.readers.fields import make_person, make_work
from expertise.readers.text import plain, squeeze
from expertise.records import Item, Person, Skipped, Work

_VENUES = (
    "TITULO-DO-PERIODICO-OU-REVISTA",
    "NOME-DO-EVENTO",
    "TITULO-DOS-ANAIS-OU-PROCEEDINGS",
    "TITULO-DO-LIVRO",
    "TITULO-DO-JORNAL-OU-REVISTA",
    "TITULO-DA-PUBLICACAO",
)
_GREAT_AREAS = {
    "CIENCIAS_AGRARIAS": "Ciências Agrárias",
    "CIENCIAS_BIOLOGICAS": "Ciências Biológicas",
    "CIENCIAS_DA_SAUDE": "Ciências da Saúde",
    "CIENCIAS_EXATAS_E_DA_TERRA": "Ciências Exatas e da Terra",
    "CIENCIAS_HUMANAS": "Ciências Humanas",
    "CIENCIAS_SOCIAIS_APLICADAS": "Ciências Sociais Aplicadas",
    "LINGUISTICA_LETRAS_E_ARTES": "Linguística, Letras e Artes",
}


def read(document: Document) -> Iterator[Item]:
    for cv in outermost(document.xml(), lambda node: node.tag == "CURRICULO-VITAE"):
        general = cv.find("DADOS-GERAIS")
        if general is None:
            yield Skipped("", "the CV has no DADOS-GERAIS, so its owner is unknown; download it again")
            continue
        person = _owner(cv, general)
        items = (item for section in cv.iterfind("PRODUCAO-BIBLIOGRAFICA") for item in outermost(section, _basic))
        person.works = [_work(f"item {number} ({item.tag})", item) for number, item in enumerate(items, 1)]
        yield person


def _owner(cv: Element, general: Element) -> Person:
    office = general.find("ENDERECO/ENDERECO-PROFISSIONAL")
    areas = (area.get("NOME-GRANDE-AREA-DO-CONHECIMENTO") for area in general.iterfind("AREAS-DE-ATUACAO/*"))
    area = next(filter(None, areas), "")
    person = make_person(
        "owner",
        name=plain(general.get("NOME-COMPLETO", "")),
        lattes_id=cv.get("NUMERO-IDENTIFICADOR"),
        orcid=general.get("ORCID-ID"),
        email=None if office is None else office.get("E-MAIL"),
        area=_GREAT_AREAS.get(area) or area.replace("_", " ").capitalize(),
        language="pt",
    )
    aliases = map(plain, general.get("NOME-EM-CITACOES-BIBLIOGRAFICAS", "").split(";"))
    person.aliases = list(dict.fromkeys(filter(None, aliases)))
    return person


def _child(item: Element, prefix: str) -> dict[str, str]:
    for child in item:
        if child.tag.startswith(prefix):
            return child.attrib
    return {}


def _basic(item: Element) -> dict[str, str]:
    """Every kind of item, and nothing else, has a DADOS-BASICOS child."""
    return _child(item, "DADOS-BASICOS")


def _work(place: str, item: Element) -> Work:
    basic, detail = _basic(item), _child(item, "DETALHAMENTO")
    title = next((name for name in basic if name.startswith("TITULO") and not name.endswith("-INGLES")), "")
    authors = sorted(item.iterfind("AUTORES"), key=lambda author: author.get("ORDEM-DE-AUTORIA", "").zfill(5))
    work = make_work(
        place,
        title=basic.get(title),
        title_en=basic.get(f"{title}-INGLES"),
        year=next((value for name, value in basic.items() if name.startswith("ANO")), None),
        doi=basic.get("DOI"),
        url=squeeze(basic.get("HOME-PAGE-DO-TRABALHO", "")).lstrip("[").partition("]")[0],
        language=basic.get("IDIOMA"),
        type=item.tag,
        venue=next(filter(None, map(detail.get, _VENUES)), None),
        publisher=detail.get("NOME-DA-EDITORA") or detail.get("EDITORA"),
        keywords=[value for _, value in sorted(_child(item, "PALAVRAS-CHAVE").items())],
        authors=[author.get("NOME-COMPLETO-DO-AUTOR") or author.get("NOME-PARA-CITACAO") for author in authors],
    )
    if work.type not in ("article", "conference", "book", "chapter"):
        work.type = "other"
    return work
