import pytest

from tests.expertise.replay import crossref_hits, crossref_work

pytestmark = pytest.mark.django_db(transaction=True)

STAFF = """Professores, 2027
Nome;E-mail;Mail;Lattes
Ana Prado;ana@example.org;old@example.org;11
João Lima;joao@example.org;;
Júlia <b>Lima</b>;julia@example.org;;
Jorge Lima;jorge@example.org;;
"""
DOUBTFUL = "@article{k, title={Rain over the southern plains}, year=2020, author={Lima, J.}}"


def test_a_spreadsheet_and_a_folder_of_cvs_become_a_study(
    console_page, live_server, study, samples, tmp_path, run_jobs, assert_accessible, replay, papers
):
    page = console_page

    def press(button, then):
        with page.expect_navigation():
            page.get_by_role("button", name=button, exact=True).click()
        run_jobs()
        page.get_by_text(then).first.wait_for()
        assert_accessible(page)

    (tmp_path / "staff.csv").write_bytes(STAFF.encode("cp1252"))
    (tmp_path / "cvs").mkdir()
    (tmp_path / "cvs/11.xml").write_bytes((samples / "lattes.xml").read_bytes())
    (tmp_path / "cvs/12.zip").write_text("Captcha")
    (tmp_path / "cvs/more.bib").write_text(DOUBTFUL)
    page.goto(f"{live_server.url}/studies/soil/import/")
    assert_accessible(page)
    page.get_by_label("Files", exact=True).set_input_files(tmp_path / "staff.csv")
    page.get_by_label("A whole folder").set_input_files(tmp_path / "cvs")
    press("Preview the import", then="What do these columns hold?")
    page.get_by_label("E-mail", exact=True).select_option("email")
    page.get_by_label("Mail", exact=True).select_option("ignore")
    press("Read the table again", then="Preview of the import")
    assert page.get_by_text("It is not a Lattes archive").is_visible() and not study.researchers.exists()
    press("Import", then="The import is done")
    page.get_by_role("link", name="review the doubtful authors").click()
    page.get_by_label("João Lima").check()
    assert_accessible(page)
    press("Save the choices", then="No author is in doubt")
    assert {name: len(titles) for name, titles in papers().items() if titles} == {"Ana Prado": 2, "João Lima": 1}

    hits = [
        crossref_work("Rain over the southern plains", f"10.5555/{n}", family="Lima", abstract="Wet.") for n in "ab"
    ]
    replay.on("/crossref/works", crossref_hits(*hits))
    page.get_by_role("link", name="Enrich").click()
    assert page.get_by_text("Júlia <b>Lima</b>").is_visible() and replay.requests == []
    press("Enrich the publications", then="Check 2 possible DOIs")
    page.get_by_role("link", name="Check 2 possible DOIs").click()
    page.get_by_label("Yes, use this DOI").first.check()
    assert_accessible(page)
    press("Save the choices", then="No DOI is in doubt")
    page.goto(f"{live_server.url}/studies/soil/enrich/little-text/")
    assert_accessible(page)
    page.goto(f"{live_server.url}/studies/soil/publications/{study.publications.get(doi='10.5555/a').id}/")
    assert page.get_by_text("Wet. from Crossref").is_visible()
    assert_accessible(page)
