from expertise.importing.batch import import_sources
from expertise.jobs.planning import add_stage, create_job
from expertise.models.records import Publication
from expertise.records import Person, Source, Work
from expertise.signals import ticked
from expertise.studies import log_event
from expertise.withdrawing import delete_researcher
from judging.generating.starting import start_generation
from search.claims import Claims
from search.index import sweeping
from search.index.sweeping import TABLES, share_indexed, update_index
from search.models import Heading, Index
from search.publications import find_publications
from search.queries import Query
from tests.invitees import exported
from tests.search.faculty import add_researcher


def count(study, typed):
    return find_publications(study, Query.parse(typed)).total


def test_a_tick_builds_the_index(study, faculty):
    assert (share_indexed(study), count(study, "zebra")) == (0, 0)
    ticked.send(None)
    assert (share_indexed(study), count(study, "zebra")) == (None, 2)


def test_jobs_go_before_indexing(study, faculty):
    add_stage(create_job(study, "import"), "Reading", "builtins.print")
    ticked.send(None)
    assert count(study, "zebra") == 0


def test_a_sweep_can_be_stopped_and_resumed(study, faculty, monkeypatch):
    monkeypatch.setattr(sweeping, "BATCH", 1)
    update_index(study, seconds=0)
    assert share_indexed(study) == 0.25
    update_index(study)
    assert Heading.objects.count() == 8


def test_only_those_who_changed_are_indexed_again(study, faculty):
    update_index(study)
    others = set(Heading.objects.exclude(researcher=faculty["Davi"]).values_list("id", flat=True))
    Publication.objects.filter(title="A compiler for C++").update(abstract="It emits bytecode.")
    log_event(study, "ana", "corrected a publication")
    add_researcher(study, "Eva Dias", ["Bytecode"])
    update_index(study)
    assert count(study, "bytecode") == 2
    assert others <= set(Heading.objects.values_list("id", flat=True))


def test_an_export_starts_no_sweep(study, faculty):
    update_index(study)
    exported(study, "researchers")
    assert not update_index(study)
    log_event(study, "ana", "corrected a publication")
    assert update_index(study)


def test_a_change_that_left_no_trace_is_found_the_next_day(study, faculty):
    update_index(study)
    Publication.objects.filter(title="Zebra migration").update(title="Gnu migration")
    Index.objects.update(hints="2020-01-01")
    update_index(study)
    assert count(study, "gnu") == 1


def test_a_real_generation_s_tags_are_indexed(study, run_jobs):
    add_researcher(study, "Ana Reis", ["Soil erosion in Brazil", "Models of soil erosion", "Soil erosion and rain"])
    update_index(study)
    start_generation(study)
    run_jobs()
    update_index(study)
    assert "soil erosion" in [claim.text.lower() for claim in Claims(study.id).leading(5)]


def test_a_deleted_researcher_leaves_no_row(study, faculty):
    eva = add_researcher(study, "Eva Dias", [{"title": "Gnus", "abstract": "Herds."}], tags=["gnus"])
    update_index(study)
    eva_id = eva.id
    assert all(table.objects.filter(researcher=eva_id).exists() for table in TABLES)
    delete_researcher(eva)
    assert not any(table.objects.filter(researcher=eva_id).exists() for table in TABLES)


def test_the_longest_publication_that_can_be_imported_is_indexed(study):
    words = " ".join(f"word{n}" for n in range(10_000))
    add_researcher(study, "Ana Reis", [{"title": "Long " + "x" * 1900, "abstract": words, "keywords": ["k l"] * 1000}])
    update_index(study)
    assert (count(study, "long"), count(study, "word500")) == (1, 1)


def test_indexing_stops_for_a_rush_of_ratings(study, faculty, monkeypatch):
    monkeypatch.setattr(sweeping, "BATCH", 1)
    monkeypatch.setattr("search.index.background._commits", iter([0, 1, 10_000]).__next__)
    ticked.send(None)
    assert share_indexed(study) == 0.25


def test_an_event_that_changed_nothing_does_not_put_the_index_behind(study, faculty, monkeypatch):
    update_index(study)
    monkeypatch.setattr(sweeping, "BATCH", 1)
    log_event(study, "ana", "changed the settings")
    assert update_index(study, seconds=0)
    assert share_indexed(study) is None


def test_an_import_s_english_titles_are_searched(study):
    person = Person(name="Ana Reis", works=[Work(title="Erosão do solo", title_en="Soil erosion")])
    import_sources(study, [Source("cv", "JSON Lines", [person])])
    update_index(study)
    assert [hit.reason for hit in find_publications(study, Query.parse("soil")).hits] == ["Matches in English title."]
