"""The four benchmark sets of researchers, read in place from the folder that PERITO_TEST_DATA names."""

import gzip
import json
import os
import runpy
from pathlib import Path
from typing import NamedTuple

from recommenders.records import Bibliography, Publication

DATA = Path(os.environ.get("PERITO_TEST_DATA", "../shared/data")).resolve()
SETS = ("apella", "ntu", "lattes", "vis")

_SCORER = runpy.run_path(str(DATA.parent / "bin" / "score_profiles.py"))
fold, ndcg = _SCORER["fold"], _SCORER["ndcg"]


class ProfileSet(NamedTuple):
    bibliographies: dict[str, Bibliography]
    interests: dict[str, list[str]]


def read_set(name: str) -> ProfileSet:
    """Records with the same title and year are one publication."""
    ids: dict[tuple[str, int | None], int] = {}
    bibliographies = {}
    with gzip.open(DATA / "profiles" / f"{name}.jsonl.gz") as lines:
        for researcher in map(json.loads, lines):
            publications = {}
            for record in researcher["publications"]:
                number = ids.setdefault((fold(record["title"]), record.get("year")), len(ids))
                fields = {field: record[field] for field in Publication._fields if field in record}
                publications[number] = Publication(number, **fields)
            bibliographies[researcher["id"]] = Bibliography(list(publications.values()))
    return ProfileSet(bibliographies, _SCORER["read_interests"](DATA / "profiles" / f"{name}.interests.jsonl"))
