import io
import json

import pytest
from django.core.management import call_command

from expertise.errors import Refusal
from tests.bibliographies import career


def profile(path, *options):
    """No test here may use the database."""
    call_command("profile", str(path), *options, stdout=(printed := io.StringIO()))
    return printed.getvalue().splitlines()


@pytest.fixture
def bibtex(tmp_path):
    entries = [
        f"@article{{p{at}, title={{{p['title']}}}, year={p['year']}, keywords={{{', '.join(p['keywords'])}}}}}\n"
        for at, p in enumerate(career(0))
    ]
    (path := tmp_path / "mine.bib").write_text("".join(entries))
    return path


def test_it_prints_ten_tags_best_first(bibtex):
    tags = profile(bibtex)
    assert (len(tags), set(tags[:3])) == (10, {"soil science", "soil erosion", "cover crops"})


def test_years_and_evidence(bibtex):
    tags = {row["tag"]: row for row in map(json.loads, profile(bibtex, "--from", "2011", "--json", "--top", "50"))}
    assert "soil erosion" not in tags
    assert tags["cover crops"]["publications"] == [paper["title"] for paper in career(0)][:-3:-1]


def test_order_and_repeats_in_the_file_change_nothing(bibtex):
    before, lines = profile(bibtex, "--json"), bibtex.read_text().splitlines()
    bibtex.write_text("\n".join([*reversed(lines), lines[0].replace("{p0,", "{again,")]))
    assert profile(bibtex, "--json") == before


def test_a_file_of_several_people_needs_a_choice(tmp_path):
    people = [{"id": f"r{n}", "name": f"Dr {n}", "publications": list(career(n))} for n in range(2)]
    (path := tmp_path / "all.jsonl").write_text("\n".join(map(json.dumps, people)))
    with pytest.raises(Refusal, match=r"2 people\. Choose one, as in --researcher r0"):
        profile(path)
    assert "marine ecology" in profile(path, "--researcher", "dr 1")
    with pytest.raises(Refusal, match="no publications of “r9”"):
        profile(path, "--researcher", "r9")


@pytest.mark.parametrize(
    ("options", "message"), [(["--to", "1990"], "from those years"), (["--top", "0"], "between 1")]
)
def test_mistakes_are_named(bibtex, options, message):
    with pytest.raises(Refusal, match=message):
        profile(bibtex, *options)
