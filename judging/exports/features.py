"""The judged tags as LETOR rows, for RankLib and its kin."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from judging.collection import Collection, Grades, snapshot
from judging.exports.selection import Selection, describe_pools
from recommenders.learning.letor import write_letor
from recommenders.names import BUILT_IN

COLUMNS = ", ".join(f"{number} {name}" for number, name in enumerate(BUILT_IN, 1))


def features(selection: Selection) -> Iterator[str]:
    with snapshot():
        collection = Collection(selection.study, selection.pools)
        grades = collection.grades()
        return letor_rows(collection, grades, {key: key for key in grades})


def letor_rows(collection: Collection, grades: Grades, names: Mapping[str, str]) -> Iterator[str]:
    """Queries are numbered, since most readers need that. A row's comment gives the researcher's name and the tag."""
    lists = replace(collection.lists(grades, BUILT_IN), queries=[str(n) for n in range(1, len(grades) + 1)])
    return write_letor(lists, (f"{names[key]} {tag}" for key, tags in grades.items() for tag in tags))


def describe_features(selection: Selection) -> str:
    return f"{describe_pools(selection)} Features: {COLUMNS}."
