import csv
import io
import zipfile

import openpyxl
import pytest

from expertise.records import JudgmentRow, Note, Person, Question, Skipped

ROWS = [["Ana Prado", "ana@example.org", "Ciências, Letras"], ["João Lima", "joao@example.org", "Física"]]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets, merge=None):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(data := io.BytesIO())
    return data.getvalue()


def people(items):
    assert not [item for item in items if isinstance(item, Skipped | Question)]
    return [[item.name, item.email, item.area] for item in items if isinstance(item, Person)]


@pytest.mark.parametrize(
    "header",
    [
        ["name", "email", "area"],
        [" FULL NAME ", "E-Mail Address", "Department"],
        ["Nome completo", "E-mail institucional", "Área de atuação"],
        ["Nombre", "Correo electrónico", "Departamento"],
    ],
)
@pytest.mark.parametrize(
    "save",
    [
        table,
        lambda rows: table(rows, delimiter=";").encode("cp1252"),
        lambda rows: table(rows, delimiter="\t").encode("utf-16"),
        lambda rows: "sep=;\n" + table(rows, delimiter=";", quoting=csv.QUOTE_ALL),
        lambda rows: table([["Staff, 2027"], [], rows[0], ["", "", ""], *rows[1:], ["Total", "2"], ["Fonte: RH"]]),
        lambda rows: table([["", *row, ""] for row in rows]),
        lambda rows: workbook([["Read me first"]], [["Staff"], [], *rows]),
    ],
)
def test_a_roster_saved_in_any_ordinary_way_gives_the_same_people(read, header, save):
    assert people(read(save([header, *ROWS]))) == ROWS


def test_first_and_last_names_are_joined_and_job_titles_are_not_papers(read):
    items = read("Title,Nome,Sobrenome\nProf.,Ana,Prado\nDr,João,Lima\n")
    assert [(item.name, item.works) for item in items[1:]] == [("Ana Prado", None), ("João Lima", None)]


def test_identifiers_survive_a_spreadsheet(read):
    rows = [["Name", "Lattes", "ORCID", "ID"], ["Ana", 11, "https://orcid.org/0000-0002-1825-0097", 7]]
    [person] = read(workbook(rows))
    assert (person.lattes_id, person.orcid, person.id) == ("0000000000000011", "0000-0002-1825-0097", "7")


def test_a_name_merged_over_several_rows_belongs_to_each(read):
    items = read(workbook([["Name", "Title", "Year"], ["Ana", "One", 2020], [None, "Two", 2021]], merge="A2:A3"))
    assert [(item.name, item.works[0].title, item.works[0].year) for item in items] == [
        ("Ana", "One", 2020),
        ("Ana", "Two", 2021),
    ]


def test_two_columns_that_could_be_one_field_are_a_question_until_answered(read):
    text = "Name,E-mail,Mail\nAna,a@example.org,b@example.org\n"
    [question] = read(text)
    assert question.columns == {"E-mail": ["a@example.org"], "Mail": ["b@example.org"]}
    assert people(read(text, Mail="email")) == [["Ana", "b@example.org", ""]]


def test_unknown_headings_are_a_question_until_answered(read):
    text = "Wer;Wo\nAna;a@example.org\nBia;b@example.org\n"
    assert list(read(text)[0].columns) == ["Wer", "Wo"]
    assert people(read(text, Wer="name", Wo="email"))[1] == ["Bia", "b@example.org", ""]


def test_a_value_that_is_not_what_its_column_says_is_noted(read):
    note, person = read("name,email\nAna,ana at example.org\n")
    assert (note, person.email) == (
        Note("line 2", "“ana at example.org” is not an e-mail address, and was left out"),
        "",
    )


def test_an_unquoted_separator_or_an_unclosed_quote_is_never_misread(read):
    assert read("name,email\nPrado, Ana,a@example.org\n")[0].cause.startswith("it has more cells than the header")
    assert "line 2 opens a quotation mark" in read('name,email\n"Ana,a@example.org\nBia,b@example.org\n')[-1].cause


def test_exported_judgments_lose_their_formula_guards(read):
    [row] = read("researcher,tag_id,tag,grade\nr1,t1,'=soil,4\n")
    assert row == JudgmentRow("line 2", {"researcher": "r1", "tag_id": "t1", "tag": "=soil", "grade": "4"})


def test_judgments_that_lack_a_column_are_not_taken_for_a_roster(read):
    assert read("researcher,tag_id,grade\nr1,t1,4\n")[0].cause.endswith("has no column “tag”")


def test_exported_links_are_a_roster_with_ids(read):
    [person] = read("researcher,name,email,link\nr1,Ana Prado,a@example.org,https://example.org/x\n")
    assert (person.id, person.name) == ("r1", "Ana Prado")


def test_one_stray_cell_far_away_is_refused_before_it_takes_all_memory(read):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = "Name", "stray"
    book.save(data := io.BytesIO())
    assert "delete stray cells" in read(data.getvalue())[0].cause


@pytest.mark.parametrize(
    "text",
    [
        "Nombre;Apellido paterno;Apellido materno;Correo\nAna;Prado;Lima;a@example.org\n",
        "Last name,First name,Middle name,Researcher e-mail\nLima,Ana,Prado,a@example.org\n",
        "Nome,Contato,Título\nAna Prado Lima,a@example.org,Doutora em Ciência da Computação\n",
        '"name,email"\n"Ana Prado Lima,a@example.org"\n',
        workbook([["nome;e-mail"], ["Ana Prado Lima;a@example.org"]]),
    ],
    ids=["two surnames", "a middle name", "a vague heading and a degree", "a line a cell", "a line a cell of a sheet"],
)
def test_other_layouts_give_the_same_person(read, text):
    person = read(text)[-1]
    assert (person.name, person.email, person.works) == ("Ana Prado Lima", "a@example.org", None)


def test_addresses_that_may_be_someone_elses_are_a_question(read):
    assert list(read("Name,Supervisor\nAna,boss@example.org\n")[0].columns) == ["Supervisor"]


def test_a_table_with_no_header_loses_no_row(read):
    text = "Ana,a@example.org\nBia,b@example.org\n"
    assert read(text)[0].columns == {"column 1": ["Ana", "Bia"]}
    assert people(read(text, column1="name")) == [["Ana", "a@example.org", ""], ["Bia", "b@example.org", ""]]


def test_qualified_headings_and_numbered_keywords(read):
    [person] = read("researcher_name,paper_title,Resumo do artigo,Keyword 1,Keyword 2\nAna,Soil,Text.,a,b\n")
    assert (person.works[0].abstract, person.works[0].keywords) == ("Text.", ["a", "b"])


def test_a_publication_title_beside_a_document_title_is_the_venue(read):
    [work] = read("Document Title,Authors,Publication Title\nSoil maps,A. Prado,Soil Letters\n")
    assert (work.title, work.venue) == ("Soil maps", "Soil Letters")


def opendocument(*rows):
    empty = "<table:table-cell/>"
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">{cell.format(text) if text else empty}'
        "</table:table-row>"
        for text, repeats in rows
    )
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:spreadsheet><table:table table:name="S">{body}</table:table></office:spreadsheet>'
        )
    return data.getvalue()


def test_opendocument_may_repeat_empty_rows_but_not_a_million_filled_ones(read):
    assert people(read(opendocument(("Name", 1), ("Ana", 1), ("", 1_000_000)))) == [["Ana", "", ""]]
    assert "repeated more than 1,000 times" in read(opendocument(("Name", 1), ("Ana", 1_000_000)))[0].cause
