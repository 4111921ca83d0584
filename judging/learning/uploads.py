"""Reading an admin's own rankings, in the format of the `profiles` export."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, Any

from expertise.errors import Refusal
from expertise.readers.archives import Unreadable, unpack
from expertise.readers.text import squeeze
from expertise.records import Skipped

MAX_TAGS = 500
"""The greatest depth that a study can have. Tags below it are passed over."""
MAX_TAG_LENGTH = 200
MAX_RECOMMENDERS = 20
EXAMPLE = '{"researcher": "r1", "recommender": "my-system", "tags": ["soil erosion", "drainage"]}'


@dataclass
class Upload:
    rankings: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """By recommender, then by researcher's key."""
    places: dict[str, str] = field(default_factory=dict)
    """Where each researcher is first named."""


def read_upload(file_name: str, stream: IO[bytes], size: int, name: str = "") -> Upload:
    """One bad line refuses the file, since the researcher on it would score 0 unnoticed.

    With `name`, the file must hold one recommender, which gets that name.
    """
    upload = Upload()
    for place, value in _values(file_name, stream, size):
        try:
            recommender, researcher, tags = _read_line(value, name)
        except Refusal as refusal:
            raise Refusal(f"{place}: {refusal}. A line looks like {EXAMPLE}") from None
        if upload.rankings.setdefault(recommender, {}).setdefault(researcher, tags) != tags:
            raise Refusal(f"{place}: “{researcher}” already has another ranking by “{recommender}”.")
        if len(upload.rankings) > MAX_RECOMMENDERS:
            raise Refusal(f"{place}: a file may hold up to {MAX_RECOMMENDERS} recommenders.")
        upload.places.setdefault(researcher, place)
    if not upload.rankings:
        raise Refusal(f"{file_name} holds no rankings. A line looks like {EXAMPLE}")
    if name and len(upload.rankings) > 1:
        raise Refusal(f"{file_name} holds {len(upload.rankings)} recommenders, which cannot share one name.")
    if name:
        upload.rankings = {name: upload.rankings.popitem()[1]}
    return upload


def _values(file_name: str, stream: IO[bytes], size: int) -> Iterator[tuple[str, Any]]:
    for document in unpack(file_name, stream, size):
        try:
            if isinstance(document, Unreadable):
                raise Refusal(document.cause)
            for entry in document.json_values():
                if isinstance(entry, Skipped):
                    raise Refusal(f"{entry.place} is {entry.cause}")
                yield f"{document.name}, {entry[0]}", entry[1]
        except Refusal as refusal:
            raise Refusal(f"{document.name}: {refusal}. Rankings are JSON Lines, such as {EXAMPLE}") from None


def _read_line(value: Any, name: str) -> tuple[str, str, list[str]]:
    if not isinstance(value, dict):
        raise Refusal("it is not a JSON object")
    fields = {key.strip().lower(): each for key, each in value.items()}
    researcher, recommender, tags = fields.get("researcher"), fields.get("recommender") or name, fields.get("tags")
    if type(researcher) not in (str, int) or not squeeze(str(researcher)):
        raise Refusal("“researcher” must be the id that exports give the researcher")
    if not isinstance(recommender, str) or not squeeze(recommender):
        raise Refusal("“recommender” must name the system, unless you give a name with the file")
    if not isinstance(tags, list) or not all(isinstance(tag, str) for tag in tags):
        raise Refusal("“tags” must be a list of texts, best first")
    texts = list(filter(None, map(squeeze, tags[:MAX_TAGS])))
    if max(map(len, texts), default=0) > MAX_TAG_LENGTH:
        raise Refusal(f"a tag is longer than {MAX_TAG_LENGTH} characters")
    return squeeze(recommender), squeeze(str(researcher)), texts
