import codecs
import io
import json

import pytest
from django.core.management import call_command

from expertise.errors import Refusal
from expertise.records import Note, Person, Skipped, Work

BIBLIOGRAPHIES = [
    "papers.bib", "papers.ris", "papers.json", "scopus.csv", "wos.txt", "wos.tsv", "medline.txt", "pubmed.xml"
]  # fmt: skip
PAPERS = [
    {
        "title": "Mapping soil carbon from orbit",
        "abstract": "We map carbon in soils, at 30% of the cost.",
        "keywords": ["soil carbon", "remote sensing"],
        "year": 2020,
        "venue": "Soil Letters",
        "doi": "10.5555/soil_1",
        "type": "article",
        "authors": ["Prado, Ana Beatriz", "Lima, João"],
    },
    {
        "title": "Política hídrica & educação",
        "abstract": None,
        "keywords": [],
        "year": 2018,
        "venue": "Encontro da Água",
        "doi": None,
        "type": "conference",
        "authors": ["Prado, Ana Beatriz"],
    },
]
WAYS_OF_SAVING = {
    "as it is": str.encode,
    "with a mark and CRLF": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "on an old Mac": lambda text: text.replace("\n", "\r").encode(),
    "as UTF-16": lambda text: text.encode("utf-16"),
    "as cp1252": lambda text: text.encode("cp1252"),
    "between empty lines": lambda text: f"\n\n{text}\n\n".encode(),
}


def printed(path):
    output = io.StringIO()
    call_command("read", path, stdout=output)
    return [json.loads(line) for line in output.getvalue().splitlines()]


@pytest.mark.parametrize("save", WAYS_OF_SAVING.values(), ids=WAYS_OF_SAVING)
@pytest.mark.parametrize("name", BIBLIOGRAPHIES)
def test_every_format_gives_the_same_papers_however_it_was_saved(samples, tmp_path, name, save):
    (tmp_path / "export").write_bytes(save((samples / name).read_text()))
    assert [{key: work[key] for key in PAPERS[0]} for work in printed(tmp_path / "export")] == PAPERS


def test_what_read_prints_can_be_read_again(samples, tmp_path):
    first = printed(samples / "people.jsonl")
    (tmp_path / "again").write_text("\n".join(map(json.dumps, first)))
    assert len(first) == 3 and printed(tmp_path / "again") == first


def test_read_shows_an_untitled_entry_and_says_that_import_skips_it(tmp_path, capsys):
    (tmp_path / "x.ris").write_text("TY  - JOUR\nDO  - 10.5555/a\nER  -\n")
    assert [(work["title"], work["doi"]) for work in printed(tmp_path / "x.ris")] == [(None, "10.5555/a")]
    assert "line 1: the publication has no title" in capsys.readouterr().err


def test_read_refuses_a_missing_file(tmp_path):
    with pytest.raises(Refusal, match="cannot be opened"):
        printed(tmp_path / "absent.bib")


def test_a_cv_gives_its_owner_and_publications_and_nothing_private(samples, read):
    [person] = read((samples / "lattes.xml").read_text().replace("UTF-8", "ISO-8859-1").encode("latin-1"))
    assert (person.name, person.lattes_id, person.area) == (
        "Ana Beatriz do Prado",
        "0000000000000011",
        "Ciências Agrárias",
    )
    assert [(w.title, w.title_en, w.type, w.language, w.doi, w.keywords, w.authors) for w in person.works] == [
        (PAPERS[0]["title"], "", "article", "en", "10.5555/soil_1", ["carbono do solo", "Soil carbon"],
         ["Ana Beatriz do Prado", "João Lima"]),
        (PAPERS[1]["title"], "Water policy and education", "conference", "pt", "", [], []),
    ]  # fmt: skip
    assert not [secret for secret in ("98765", "12345", "01021970", "Secreta", "home@") if secret in repr(person)]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"Ara{\'u}jo e Pol\'{\i}tica", "Araújo e Política"),
        (r"50% of R&D in \textit{Zea mays}", "50% of R&D in Zea mays"),
        (r"From $5 to $10 a tonne", "From $5 to $10 a tonne"),
        (r"The $\alpha$-helix", "The α-helix"),
    ],
)
def test_latex_becomes_text(read, written, meant):
    assert read(f"@article{{k, title = {{{written}}}}}")[0].title == meant


def test_a_broken_bibtex_entry_is_reported_and_its_neighbours_are_read(read):
    items = read("@book{a, title={One}}\n@book{b, title={Two\n@book{a, title={Three}, % a remark\n year=1999}")
    assert [item.title if isinstance(item, Work) else item.place for item in items] == ["One", "line 2", "Three"]
    assert items[2].year == 1999


def test_scopus_index_terms_in_bibtex_are_not_keywords(read):
    assert read("@article{k, title={T}, keywords={Soils; Article}, source={Scopus}}")[0].keywords == []


@pytest.mark.parametrize("dash", ["  - ", "\xa0\xa0-\xa0", "  – "])
def test_ris_survives_a_word_processor_and_missing_end_tags(read, dash):
    text = "TY  - JOUR\nTI  - One\nTY  - JOUR\nTI  - Two".replace("  - ", dash)
    assert [work.title for work in read(text)] == ["One", "Two"]


def test_web_of_science_is_still_known_after_a_spreadsheet_saved_it_as_csv(read):
    [work] = read('pt,au,ti,de,id\nJ,"Lima, J",Soil maps,soil; maps,MACHINE\n')
    assert (work.title, work.keywords, work.authors) == ("Soil maps", ["soil", "maps"], ["Lima, J"])


def test_json_lines_as_python_writes_them(read):
    line = json.dumps({"name": "Ana", "area": float("nan"), "publications": [{"title": "Cut \ud83d", "year": 2020.0}]})
    [person] = read(line)
    assert (person.area, person.works[0].title, person.works[0].year) == ("", "Cut", 2020)


def test_each_bad_json_line_is_reported_with_its_place(read):
    lines = ['{"name": "Ana", "publications": [{"title": "T", "year": "soon"}, {"year": 1}]}', '{"name": ', "3", "{}"]
    assert [(type(item), item.place) for item in read("\n".join(lines))] == [
        (Note, "line 1, publication 1"),
        (Skipped, "line 1, publication 2"),
        (Person, "line 1"),
        (Skipped, "line 2"),
        (Skipped, "line 3"),
        (Skipped, "line 4"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7 name,title", "is a PDF"),
        (b"<!DOCTYPE html><title>Captcha</title>", "a web page"),
        (b"name,email\n", "holds no records"),
        ("name,email\nAna,ana@example.org\n".encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        (b'// notes\n[\n  {\n    "title": "T"\n  }\n]', "looks like JSON"),
        (b'<!DOCTYPE x [<!ENTITY a "b">]><CURRICULO-VITAE/>', "declares XML entities"),
        (b"<CURRICULO-VITAE><DADOS-GERAIS", "damaged or cut short"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(read, content, cause):
    [skipped] = read(content)
    assert skipped.place == "" and cause in skipped.cause


def test_bibtex_that_was_edited_by_hand(read):
    text = "% @book{old, title={Old}}\n@book{\n title={See \\href{http://x}{this}}\n% year={1},\n year={1999}}"
    assert [(work.title, work.year) for work in read(text)] == [("See this", 1999)]


def test_a_wrapped_ris_line_is_not_taken_for_a_tag(read):
    assert read("TY  - JOUR\nTI  - Firms that are\nUS - based\nER  -")[0].title == "Firms that are US - based"


def test_other_indexers_terms_in_medline_are_not_keywords(read):
    assert read("PMID- 1\nTI  - T\nOTO - PIP\nOT  - Population\n")[0].keywords == []


@pytest.mark.parametrize(
    "layout",
    [
        json.dumps,
        lambda people: json.dumps({"researchers": people}, indent=2),
        lambda people: "\n".join(json.dumps(person, indent=2) for person in people),
        lambda people: '{"name": "cut\n\n' + "\n".join(map(json.dumps, people)),
    ],
)
def test_other_layouts_of_our_json(read, layout):
    items = read(layout([{"name": name, "publications": [{"title": "T"}]} for name in ("Ana", "Bia")]))
    assert [item.name for item in items if isinstance(item, Person)] == ["Ana", "Bia"]
