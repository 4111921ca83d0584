import pytest

from expertise.importing import names
from expertise.withdrawing import delete_researcher, remember_withdrawal

ORCID = "0000-0002-1825-0097"


def people(study, *fields):
    return list(study.researchers.order_by("id").values_list(*fields))


@pytest.mark.parametrize(
    "identifier", [{"id": "r1"}, {"orcid": ORCID}, {"lattes_id": "11"}, {"email": "ana@example.org"}], ids=str
)
def test_a_corrected_name_makes_no_second_person(study, load, identifier):
    load(first=[{"name": "Ana Pardo", **identifier}])
    [(key,)] = people(study, "key")
    assert load(second=[{"name": "Ana Beatriz Prado", **identifier}]).researchers["updated"] == 1
    assert people(study, "key", "name") == [(key, "Ana Beatriz Prado")]


def test_a_corrected_address_makes_no_second_person(study, load):
    load(staff="name,email\nAna Prado,ana@example.com\n")
    load(staff="name,email\nAna Prado,ana@example.org\n")
    assert people(study, "name", "email") == [("Ana Prado", "ana@example.org")]


def test_a_made_id_reveals_nothing(study, load):
    load(staff="name,email\nAna Prado,ana@example.org\n")
    [(key,)] = people(study, "key")
    assert len(key) == 13 and set(key[1:]) <= set("0123456789abcdef")


def test_two_people_with_one_address_are_reported_and_only_one_keeps_it(study, load):
    staff = "name,email\nAna Prado,office@example.org\nJoão Lima,office@example.org\n"
    for _ in range(2):
        [note] = load(staff=staff).notes
        assert note.place == "line 3" and "two people have the e-mail address office@example.org" in note.text
        assert people(study, "name", "email") == [("Ana Prado", "office@example.org"), ("João Lima", "")]


def test_namesakes_stay_apart_and_a_record_that_could_be_either_is_skipped(study, load):
    load(staff="name,email\nAna Prado,a@example.org\nAna Prado,b@example.org\n")
    [skipped] = load(papers="name,title,year\nAna Prado,Soil maps of the south,2020\n").skipped
    assert skipped.text.startswith("2 researchers have this name")
    assert (study.researchers.count(), study.publications.count()) == (2, 0)


def test_another_lists_ids_do_not_take_over_a_researcher(study, load):
    load(physics="id,name,email\n1,Ana Prado,a@example.org\n")
    [skipped] = load(law="id,name,email\n1,João Lima,j@example.org\n").skipped
    assert "already belongs to someone of another name" in skipped.text
    assert people(study, "name") == [("Ana Prado",)]


@pytest.mark.parametrize("order", [("roster.csv", "lattes.xml"), ("lattes.xml", "roster.csv")])
def test_a_cv_joins_the_roster_by_lattes_id_in_either_order(study, load, samples, order):
    for name in order:
        load(samples / name)
    ana = study.researchers.get(lattes_id="0000000000000011")
    assert (ana.key, ana.name, ana.email, ana.authorships.count()) == ("r1", "Ana Beatriz Prado", "ana@example.org", 2)
    assert study.researchers.count() == 3


def test_a_lattes_id_that_a_spreadsheet_rounded_still_finds_its_cv(study, load, samples):
    cv = (samples / "lattes.xml").read_text().replace("0000000000000011", "1234567890123456")
    load(staff="name,email,lattes\nAna B. Prado,ana@example.org,1234567890123450\n", cv=cv)
    assert people(study, "email", "lattes_id") == [("ana@example.org", "1234567890123456")]


def test_someone_known_only_by_orcid_goes_by_it_until_a_name_comes(study, load):
    load(ids=f"ORCID\n{ORCID}\n")
    assert people(study, "name") == [(ORCID,)]
    load(staff=f"name,orcid\nAna Prado,{ORCID}\n")
    assert people(study, "name") == [("Ana Prado",)]


@pytest.mark.parametrize("files", [["roster.csv"], ["lattes.xml"], ["people.jsonl", "lattes.xml"]])
def test_someone_who_withdrew_is_not_imported_again(study, load, samples, files):
    load(samples / "roster.csv")
    remember_withdrawal(ana := study.researchers.get(key="r1"))
    delete_researcher(ana)
    report = load(*(samples / name for name in files))
    assert [line.text[:35] for line in report.skipped] == ["this person withdrew from the study"] * len(files)
    assert not study.researchers.filter(name__startswith="Ana").exists()


@pytest.mark.parametrize("written", ["Prado, A.B.", "Prado AB", "A. B. do Prado", "PRADO, Ana", "Ana Beatriz Prado"])
def test_the_ways_of_writing_one_name_are_compatible(written):
    assert names.compatible(written, "Ana Beatriz do Prado")


@pytest.mark.parametrize("written", ["Prado, B.", "Prado, A.C.", "Antônio Prado", "Ana Lima"])
def test_other_names_are_not(written):
    assert not names.compatible(written, "Ana Beatriz do Prado")


@pytest.mark.parametrize("together", [True, False])
def test_two_peoples_cvs_with_one_orcid_stay_apart(study, load, samples, together):
    ana = (samples / "lattes.xml").read_text().replace("<DADOS-GERAIS", f'<DADOS-GERAIS ORCID-ID="{ORCID}"')
    rui = ana.replace("Ana Beatriz do Prado", "Rui Costa").replace("0000011", "0000012")
    for _ in range(2):
        report = load(ana=ana, rui=rui) if together else load(ana=ana) and load(rui=rui)
        assert "two people have the ORCID iD" in report.notes[0].text
        assert people(study, "name", "orcid") == [("Ana Beatriz do Prado", ORCID), ("Rui Costa", "")]
