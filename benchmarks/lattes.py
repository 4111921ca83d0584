"""Times the import of a folder of made-up Lattes zips, and gives its peak memory.

    python -m benchmarks.lattes --researchers 5355

Each CV is as wordy as a real one: empty attributes, areas for each item, and as many supervisions as publications.
"""

import argparse
import resource
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from benchmarks.synthetic import THESIS_RESEARCHERS, make_study
from tests.programs import Installation

BLANKS = dict.fromkeys(
    ["PAIS-DE-PUBLICACAO", "MEIO-DE-DIVULGACAO", "HOME-PAGE-DO-TRABALHO", "FLAG-RELEVANCIA", "VOLUME", "ISSN"], ""
)
AREA = {"NOME-GRANDE-AREA-DO-CONHECIMENTO": "CIENCIAS_AGRARIAS", "NOME-DA-AREA-DO-CONHECIMENTO": "Ciência do Solo"}


def add_item(parent: Element, tag: str, paper: dict[str, Any]) -> None:
    item = SubElement(parent, tag)
    basic = {"TITULO-DO-ARTIGO": paper["title"], "ANO-DO-ARTIGO": str(paper["year"]), "IDIOMA": "Inglês"}
    SubElement(item, "DADOS-BASICOS-DO-ARTIGO", basic | BLANKS | {"DOI": paper["doi"] * (paper["year"] % 4 == 0)})
    SubElement(item, "DETALHAMENTO-DO-ARTIGO", {"TITULO-DO-PERIODICO-OU-REVISTA": paper["venue"]} | BLANKS)
    for order, name in enumerate([*paper["authors"], "João da Conceição", "Antônia Araújo", "Luís Brandão"], 1):
        author = {"NOME-COMPLETO-DO-AUTOR": name, "NOME-PARA-CITACAO": name.upper(), "ORDEM-DE-AUTORIA": str(order)}
        SubElement(item, "AUTORES", author)
    SubElement(item, "PALAVRAS-CHAVE", {f"PALAVRA-CHAVE-{n}": word for n, word in enumerate(paper["keywords"], 1)})
    areas = SubElement(item, "AREAS-DO-CONHECIMENTO")
    for number in (1, 2):
        SubElement(areas, f"AREA-DO-CONHECIMENTO-{number}", AREA)


def write_cvs(folder: Path, researchers: int) -> None:
    for number, person in enumerate(make_study(researchers), 1):
        cv = Element("CURRICULO-VITAE", {"NUMERO-IDENTIFICADOR": f"{number * 1009:016}"})
        SubElement(cv, "DADOS-GERAIS", {"NOME-COMPLETO": person["name"]})
        articles = SubElement(SubElement(cv, "PRODUCAO-BIBLIOGRAFICA"), "ARTIGOS-PUBLICADOS")
        supervisions = SubElement(cv, "OUTRA-PRODUCAO")
        for paper in person["publications"]:
            add_item(articles, "ARTIGO-PUBLICADO", paper)
            add_item(supervisions, "OUTRAS-ORIENTACOES-CONCLUIDAS", paper)
        with zipfile.ZipFile(
            folder / f"{number * 1009:016}.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as archive:
            archive.writestr("curriculo.xml", tostring(cv, encoding="ISO-8859-1"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--researchers", type=int, default=THESIS_RESEARCHERS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Installation(Path(scratch, "home")) as perito:
        (cvs := Path(scratch, "cvs")).mkdir()
        write_cvs(cvs, arguments.researchers)
        start = time.perf_counter()
        print(perito.run("import", "lattes", cvs), end="")
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(
            f"{time.perf_counter() - start:.0f} s, the database's first start included; peak {used.ru_maxrss >> 10} MB"
        )
