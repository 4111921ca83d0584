"""What the headings of a table mean, in English, Portuguese and Spanish and in database exports."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from expertise.readers.text import fold, squeeze
from expertise.readers.vocabulary import by_synonym, compact
from expertise.records import Question

PERSON_FIELDS = ("name", "id", "email", "area", "language", "orcid", "lattes_id", "scopus_id", "openalex_id")
WORK_FIELDS = (
    "title",
    "abstract",
    "keywords",
    "year",
    "venue",
    "doi",
    "type",
    "authors",
    "title_en",
    "publisher",
    "url",
)
IDENTITY_FIELDS = ("name", "first_name", "last_name", "id", "email", "orcid", "lattes_id", "scopus_id", "openalex_id")
# What an admin may say that a column holds.
CHOICES = {
    "ignore": "Nothing that Perito needs",
    "name": "Researcher’s name",
    "first_name": "Researcher’s first name",
    "last_name": "Researcher’s last name",
    "id": "Researcher’s id",
    "email": "E-mail address",
    "area": "Area or department",
    "language": "Researcher’s language",
    "orcid": "ORCID iD",
    "lattes_id": "Lattes id",
    "scopus_id": "Scopus author id",
    "openalex_id": "OpenAlex author id",
    "title": "Publication’s title",
    "abstract": "Abstract",
    "keywords": "Keywords",
    "year": "Year",
    "venue": "Journal or conference",
    "doi": "DOI",
    "type": "Type of publication",
    "authors": "Authors",
    "publication_language": "Publication’s language",
    "title_en": "Title in English",
    "publisher": "Publisher",
    "url": "Web address",
}

# A heading of an earlier tier wins over one of a later tier. Two of one tier are a question for the admin.
_TIERS = [
    by_synonym(
        {
            "id": "researcher id, staff id, employee id, person id, id do pesquisador, id del investigador",
            "title": "article title, paper title, publication title, document title, item title, work title, "
            "título do artigo, título do trabalho, título da publicação, título da produção, título del artículo, "
            "título del trabajo, título de la publicación",
            "keywords": "author keywords, authors keywords",
            "authors": "author full names",
            "email": "institutional email, work email, email institucional, correo institucional",
        }
    ),
    by_synonym(
        {
            "name": "full name, researcher name, staff name, employee name, nome, nome completo, nome do pesquisador, "
            "nome do docente, nome do professor, nome do servidor, nombre, nombre completo, nombre y apellidos, "
            "nombres y apellidos, apellidos y nombre, apellidos y nombres, nombre del investigador",
            "first_name": "given name, given names, first names, forename, primeiro nome, prenome, "
            "primer nombre, nombres",
            "middle_name": "middle names, nome do meio, segundo nombre",
            "last_name": "surname, family name, sobrenome, último nome, apellido, apellidos, apellido paterno, "
            "primer apellido",
            "second_last_name": "apellido materno, segundo apellido",
            "id": "identifier, identificador",
            "email": "mail, email address, emails, correo, correo electrónico, correio eletrônico, endereço de email, "
            "endereço eletrônico, dirección de correo, dirección de correo electrónico",
            "area": "research area, field, discipline, área de atuação, área do conhecimento, área de conhecimento, "
            "área de pesquisa, área de conocimiento, área de investigación",
            "language": "lang, preferred language, idioma, língua, lengua",
            "orcid": "orcid id, id orcid, orcid url, código orcid",
            "lattes_id": "lattes, id lattes, id do lattes, currículo lattes, cv lattes, link lattes, link do lattes, "
            "url lattes, lattes url, link do currículo lattes, endereço lattes, número identificador, id cnpq",
            "scopus_id": "scopus, scopus author id, id scopus",
            "openalex_id": "openalex, openalex author id",
            "title": "título, titles",
            "abstract": "abstract note, summary, resumo, resumen",
            "keywords": "keyword, palavras chave, palavra chave, palavras chaves, palabras clave, palabras claves",
            "year": "publication year, year of publication, pub year, year published, ano, ano de publicação, "
            "ano da publicação, ano da produção, anio, año de publicación",
            "venue": "source title, journal, journal name, journal title, journal/book, journal/conference, periódico, "
            "revista, veículo, veículo de publicação, local de publicação",
            "doi": "doi link, doi url, item doi",
            "type": "document type, item type, tipo, tipo de publicação, tipo de produção, tipo da produção, "
            "tipo de documento, tipo de publicación",
            "authors": "autores, coauthors, coautores, author names",
            "publication_language": "language of original document, idioma da publicação, idioma de la publicación",
            "title_en": "english title, título em inglês, título en inglés",
            "publisher": "editora",
            "url": "link",
            "author_scopus_ids": "author(s) id",
            "author_orcids": "orcids",
        }
    ),
    by_synonym(
        {
            "name": "researcher, pesquisador, pesquisadora, pesquisador(a), investigador, investigadora, "
            "investigador(a), docente, professor, professor(a), profesor, profesor(a), faculty member, person",
            "id": "code, código, matrícula, siape, staff number",
            "area": "department, dept, departamento, depto, grande área",
            "title": "publication, paper, article, publicação, artigo, trabalho, publicación, artículo",
            "keywords": "manual tags, tags, descritores, descriptores",
            "year": "publication date, date published, data de publicação, fecha de publicación",
            "venue": "conference, conference name, booktitle, evento, congresso, congreso",
            "type": "publication type",
            "authors": "author, autor, autor(a), author name",
        }
    ),
    by_synonym(
        {
            "area": "faculty, school, institute, unit, college, division, unidade, unidade acadêmica, faculdade, "
            "instituto, centro, lotação, setor, facultad, unidad académica",
            "year": "date, data, fecha",
            "venue": "source, fonte, fuente",
        }
    ),
]
_REMARK = re.compile(r"\([^()]{2,}\)\s*$")
# "Researcher's e-mail" and "Resumo do artigo" mean what "E-mail" and "Resumo" do, for a field of that kind.
_QUALIFIERS = (
    (
        re.compile(r"^(researcher|staff|faculty|professor|contact|work|primary)s?|(d[oa]|del?)"
                   r"(pesquisador|docente|professor|servidor|investigador|profesor|contato|contacto)a?$"),
        {"name", "first_name", "last_name", *PERSON_FIELDS},
    ),
    (
        re.compile(r"^(publication|paper|article|document)s?|(d[oa]|del|dela)"
                   r"(artigo|trabalho|publicacao|producao|articulo|trabajo|publicacion)$"),
        set(WORK_FIELDS),
    ),
)  # fmt: skip
_VAGUE = {"", "contact", "contato", "contacto", "address", "endereco", "cv", "curriculo", "profile", "perfil"}
_TELLTALES = {
    "email": re.compile(r"[^@\s]+@[^@\s]+\.\w+"),
    "orcid": re.compile(r"(.*orcid\.org/)?000\d(-\d{4}){2}-\d{3}[\dX]"),
    "lattes_id": re.compile(r".*lattes\.cnpq\.br/\d{16}/?"),
}
_RANKS = re.compile(
    r"\b(dra?|profa?|mrs?|ms|mx|miss|sra?|phd|msc|doctora?|doutora?|doutorado|mestre|mestrado|magister|especialista"
    r"|profess?ora?|lecturer|reader|fellow|researcher|scientist|postdoc|instructor|dean|director|titular|adjunto)\b"
)


@lru_cache(maxsize=4096)
def _meaning(heading: str) -> tuple[int, str] | None:
    for spelling in (compact(heading), compact(_REMARK.sub("", heading))):
        # A field's own name is in every tier that mentions the field, and belongs to the second.
        if _TIERS[1].get(spelling, "").replace("_", "") == spelling != "":
            return 1, _TIERS[1][spelling]
        for tier, synonyms in enumerate(_TIERS):
            if spelling in synonyms:
                return tier, synonyms[spelling]
    for qualifier, fields in _QUALIFIERS:
        bare = qualifier.sub("", compact(heading))
        if (name := _TIERS[1].get(bare, "")) in fields:
            return 1, name
    return None


def is_more_keywords(heading: str) -> bool:
    """Such as "Keyword 2"."""
    return heading[-1:].isdigit() and field_named(heading.rstrip("0123456789")) == "keywords"


def kind_of_value(cell: str) -> str:
    """The field of a value that can be nothing else, such as an e-mail address."""
    return next((name for name, shape in _TELLTALES.items() if shape.fullmatch(cell.strip()[:300])), "")


def field_named(heading: str) -> str:
    meaning = _meaning(heading[:100])
    return meaning[1] if meaning else ""


def count_known(headings: Sequence[str], answers: Mapping[str, str]) -> int:
    answered = set(map(compact, answers))
    return len({field_named(cell) or cell for cell in headings if field_named(cell) or compact(cell[:100]) in answered})


def label_columns(headings: Sequence[str]) -> list[str]:
    """A different label for every column, by which the admin can speak of it."""
    labels: dict[str, str] = {}
    for number, heading in enumerate(headings, 1):
        label = squeeze(heading)[:100] or f"column {number}"
        label = f"{label} {number}" if compact(label) in labels else label
        labels[compact(label) or str(number)] = label
    return list(labels.values()) if len(labels) == len(headings) else [f"column {n + 1}" for n in range(len(headings))]


def assign_columns(
    place: str, headings: Sequence[str], sample: Sequence[Sequence[str]], answers: Mapping[str, str]
) -> dict[str, int] | Question:
    """From each field to the index of its column, or what the admin must settle first."""
    labels = label_columns(headings)
    values = [[row[i].strip() for row in sample if i < len(row) and row[i].strip()] for i in range(len(headings))]
    said = {compact(label): name for label, name in answers.items()}

    def ask(cause: str, indexes: Sequence[int]) -> Question:
        return Question(place, cause, {labels[i]: [squeeze(value)[:80] for value in values[i][:3]] for i in indexes})

    claims: dict[str, list[tuple[int, int]]] = defaultdict(list)
    possible: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for index, heading in enumerate(headings):
        meaning = (-1, said[key]) if (key := compact(labels[index])) in said else _meaning(heading[:100])
        if meaning and meaning[1] != "ignore":
            claims[meaning[1]].append((meaning[0], index))
        elif not meaning and len(kinds := set(map(kind_of_value, values[index]))) == 1 and (kind := kinds.pop()):
            # Under another heading they may be somebody else's, such as a supervisor's.
            (claims if compact(heading) in _VAGUE else possible)[kind].append((len(_TIERS), index))
    _read_in_context(claims, headings, values)

    columns = {}
    for name, claimed in claims.items():
        filled = [claim for claim in claimed if values[claim[1]]] or claimed[:1]
        rivals = [index for tier, index in filled if tier == min(filled)[0]]
        if name != "doi" and any(values[index] != values[rivals[0]] for index in rivals):
            quoted = " and ".join(f"“{labels[index]}”" for index in rivals)
            return ask(f"the columns {quoted} could each be the {name.replace('_', ' ')}", rivals)
        columns[name] = rivals[0]

    identified = any(name in columns for name in IDENTITY_FIELDS)
    if identified and (unsure := [index for name in possible if name not in columns for _, index in possible[name]]):
        return ask(f"the column “{labels[unsure[0]]}” could be about the researcher or about someone else", unsure)
    describes_works = bool(columns.keys() & {"abstract", "keywords", "venue", "doi"})
    unknown = [index for index in range(len(headings)) if index not in columns.values() and values[index]]
    unknown = [
        index for index in unknown if compact(labels[index]) not in said and not is_more_keywords(headings[index])
    ]
    if "title" in columns and identified and min(claims["title"])[0] == 1 and not describes_works:
        titles = values[columns["title"]]
        short = [title for title in titles if len(title.split()) <= 4]
        if 2 * sum(bool((_RANKS.search if title in short else _RANKS.match)(fold(title))) for title in titles) > len(
            titles
        ):
            del columns["title"]
        elif len(short) == len(titles) > len(set(titles)) and "year" not in columns:
            cause = f"the column “{labels[columns['title']]}” could hold job titles or titles of publications"
            return ask(cause, [columns["title"]])
    elif "title" not in columns and unknown and (not identified or columns.keys() & {"abstract", "doi", "venue"}):
        return ask("no column is headed as a publication’s title" + ("" if identified else " or a name"), unknown)
    elif unknown and "email" in columns and not columns.keys() & {"title", "name", "last_name", "id", "orcid"}:
        return ask("no column is headed as a researcher’s name", unknown)
    return columns


def _read_in_context(
    claims: dict[str, list[tuple[int, int]]], headings: Sequence[str], values: list[list[str]]
) -> None:
    """Settle the headings whose meaning depends on their neighbours."""

    def move(source: str, target: str, spellings: set[str]) -> None:
        for claim in [claim for claim in claims.get(source, []) if claim[0] >= 0]:
            if compact(headings[claim[1]]) in spellings:
                claims[source].remove(claim)
                claims[target].append(claim)
        if not claims.get(source):
            claims.pop(source, None)

    if "last_name" in claims and "first_name" not in claims:
        move("name", "first_name", {"name", "nome", "nombre"})
    if "first_name" in claims and "last_name" not in claims and "name" not in claims:
        move("first_name", "name", {"nombres"})
    # Our own exports call the id "researcher", beside the name.
    if len(names := claims.get("name", [])) > 1 and "id" not in claims and " " not in "".join(values[max(names)[1]]):
        move("name", "id", {"researcher"})
    # The "Publication Title" of Zotero, IEEE and Springer is the journal, and so is Google Scholar's "Publication".
    spelled = set(map(compact, headings))
    if {"title", "itemtype"} <= spelled or spelled & {"documenttitle", "itemtitle", "articletitle"}:
        move("title", "venue", {"publicationtitle"})
    if len(claims.get("title", [])) > 1:
        move("title", "venue", {"publication"})
    named = "name" in claims or "last_name" in claims
    if not named and claims.keys() & {"email", "orcid", "lattes_id"}:
        move("authors", "name", {"author", "autor", "autora", "authorname"})
    # Beside a list of authors and nobody's name, a bare "ID" numbers the publications.
    elif not named and "authors" in claims and min(claims.get("id", [(0, 0)]))[0] > 0:
        del claims["id"]
