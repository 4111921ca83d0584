"""Real exports and recorded answers, against the values that their manifest and their bug reports give."""

import io
import json
from collections import Counter

import pytest
from django.core.management import call_command

from expertise.readers.files import read_paths
from expertise.readers.vocabulary import language_code
from expertise.records import Person, Skipped, Work

KINDS = ["lattes", "bibtex", "ris", "scopus_csv", "wos", "pubmed", "csl_json", "crossref", "openalex", "europepmc"]


def read(path):
    printed = io.StringIO()
    call_command("read", path, stdout=printed)
    return [Work(**json.loads(line)) for line in printed.getvalue().splitlines()]


def observed(work, keys):
    fields = {"has_abstract": bool(work.abstract), "type": work.source_type, "author": "".join(work.authors[:1])}
    values = {key: fields[key] if key in fields else getattr(work, key) for key in keys}
    return {key: None if value == "" else value for key, value in values.items()}


@pytest.mark.parametrize("kind", [*KINDS, "orcid"])
def test_every_file_gives_the_manifests_counts_and_first_record(shared_data, kind):
    manifest = json.loads((shared_data / "formats/MANIFEST.json").read_text())
    files = [
        each for each in manifest["files"] if each["kind"] == kind and "records_with_doi" in each.get("expected", {})
    ]
    assert files
    for file in files:
        name, expected = file["file"], file["expected"]
        works = read(shared_data / "formats" / name)
        first = {
            key: value for key, value in expected["first"].items() if key not in ("machine_keywords", "abstract_starts")
        }
        if "language" in first:
            first["language"] = language_code(first["language"] or "") or None
        if (first.get("title_en") or "").casefold() == (first["title"] or "-").casefold():
            first["title_en"] = None
        assert (name, len(works), observed(works[0], first)) == (name, expected["records"], first)
        assert (works[0].abstract or "").startswith(expected["first"].get("abstract_starts") or ""), name
        assert works[0].authors == expected.get("first_authors", works[0].authors), name
        for field in ("doi", "keywords", "abstract"):
            assert sum(bool(getattr(work, field)) for work in works) == expected[f"records_with_{field}"], (name, field)
        if kind == "lattes":
            assert Counter(work.source_type for work in works) == expected["counts_per_type"], name
            assert set(expected["titles_needing_second_unescape"]) <= {work.title for work in works}, name
            items = [item for source in read_paths([shared_data / "formats" / name]) for item in source.items]
            owners = [(item.name, item.lattes_id) for item in items if isinstance(item, Person)]
            assert owners == [(expected["owner"], expected["lattes_id"] or "")], name


def test_every_reported_quirk_is_read_rightly(shared_data):
    for case in json.loads((shared_data / "formats/quirks/EXPECTED.json").read_text()):
        path, expected = shared_data / "formats/quirks" / case["file"], case["expected"]
        if "error" in expected:
            [skipped] = [item for source in read_paths([path]) for item in source.items]
            assert isinstance(skipped, Skipped)
            assert "not a Lattes archive" in skipped.cause and "download it again" in skipped.cause
            continue
        works = read(path)
        of_all = {"records": len(works), "titles": [w.title for w in works], "types": [w.source_type for w in works]}
        found = observed(works[0], expected.keys() - of_all.keys()) | {k: v for k, v in of_all.items() if k in expected}
        assert (path.name, found) == (path.name, expected)
