"""Perito's own format: a researcher a line. A line may also be one publication, as `perito read` prints it."""

from collections.abc import Iterator
from typing import Any

from expertise.readers.columns import PERSON_FIELDS, WORK_FIELDS, field_named
from expertise.readers.document import Document
from expertise.readers.fields import make_person, make_work
from expertise.readers.text import squeeze
from expertise.records import Item, Note, Skipped, Work

_PERSON_KEYS = frozenset(PERSON_FIELDS) | {"publications"}
_WORK_KEYS = frozenset(WORK_FIELDS) | {"language"}


def read(document: Document) -> Iterator[Item]:
    unknown: dict[str, None] = {}
    for entry in document.json_values():
        if isinstance(entry, Skipped):
            yield entry
            continue
        place, value = entry
        if isinstance(value, dict) and isinstance(people := value.get("researchers"), list):
            for number, person in enumerate(people, 1):
                yield from _person(f"researcher {number}", person if isinstance(person, dict) else {}, unknown)
        elif not isinstance(value, dict):
            yield Skipped(place, "a researcher must be a JSON object, in braces")
        elif "title" in value and not value.keys() & {"name", "publications"}:
            yield _work(place, value, unknown)
        else:
            yield from _person(place, value, unknown)
    unknown.pop("source_type", None)
    if unknown:
        yield Note("", f"keys that were not used: {', '.join(list(unknown)[:20])}")


def _person(place: str, value: dict[str, Any], unknown: dict[str, None]) -> Iterator[Item]:
    known = _known(value, _PERSON_KEYS, unknown)
    publications = known.pop("publications", None)
    person = make_person(place, **known)
    if isinstance(publications, list):
        person.works = []
        for number, publication in enumerate(publications, 1):
            where = f"{place}, publication {number}"
            if isinstance(publication, dict):
                person.works.append(_work(where, publication, unknown))
            elif isinstance(publication, str):
                person.works.append(make_work(where, title=publication))
            else:
                yield Skipped(where, "a publication must be a JSON object, in braces")
    elif publications is not None:
        yield Skipped(f"{place}, publications", "“publications” must be a list, in square brackets")
    yield person


def _work(place: str, value: dict[str, Any], unknown: dict[str, None]) -> Work:
    return make_work(place, **_known(value, _WORK_KEYS, unknown))


def _known(value: dict[str, Any], keys: frozenset[str], unknown: dict[str, None]) -> dict[str, Any]:
    """The values under our keys, which may be spelled as a table's headings may."""
    if value.keys() <= keys:
        return value
    known = {key: value[key] for key in value if key in keys}
    for key in value:
        if key not in keys:
            name = field_named(key) or key.strip().lower()
            if name in keys:
                known.setdefault(name, value[key])
            else:
                unknown[squeeze(key[:40])] = None
    return known
