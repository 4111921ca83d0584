import pytest
from django.core.management import call_command

from expertise.errors import Refusal
from judging.models.mail import Campaign
from recommenders.names import THESIS
from tests.invitees import parse


def test_the_command_changes_what_it_is_told_and_prints_everything(study, capsys):
    call_command(
        "configure", "soil", "pool_size=40", "recommenders=perito, tf-title", "max_reminders=1", "show_evidence=no"
    )
    study.refresh_from_db()
    assert (study.pool_size, study.depth, study.show_evidence) == (40, 50, False)
    assert (study.recommenders, study.publication_types) == (["tf-title", "perito"], [])
    assert Campaign.of(study).max_reminders == 1
    assert {"pool_size=40", "closes_on=", "show_evidence=no"} <= set(capsys.readouterr().out.splitlines())


def test_the_thesis_preset(study, console):
    console.post("/studies/soil/settings/", {"preset": "thesis"})
    study.refresh_from_db()
    assert (study.recommenders, study.publication_types, study.show_evidence) == (list(THESIS), ["article"], False)
    assert len(parse(console.get("/studies/soil/settings/")).select("[name=recommenders][checked]")) == 9


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (["pool_size=0"], "between 1 and 500"),
        (["first_year=2020", "last_year=2010"], "must not come after"),
        (["recommenders=bm25"], "bm25 is not one of"),
        (["show_evidence=off"], "yes or no"),
        (["closes_on=03/04/2027"], "year-month-day"),
        (["colour=red"], "one of these names"),
    ],
)
def test_a_wrong_setting_changes_nothing(study, changes, message):
    with pytest.raises(Refusal, match=message):
        call_command("configure", "soil", "title=New", *changes, "--preset", "thesis")
    study.refresh_from_db()
    assert (study.title, study.recommenders) == ("", [])
