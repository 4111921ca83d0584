"""Keeps an import in the database while it waits, because workers share no disk with the web server."""

import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import IO

import orjson
from django.db.models import QuerySet

from expertise.bulk import copy_rows
from expertise.models.imports import Import, Piece
from expertise.records import Item, JudgmentRow, Note, Person, Question, Skipped, Source, Work

PIECE_BYTES = 4 * 2**20
_KINDS = {kind.__name__: kind for kind in (Person, Work, JudgmentRow, Skipped, Note, Question)}
_COLUMNS = ("pending_id", "file", "document", "is_read", "name", "format", "data")

# A file's number in its upload, and a document's in that file.
Position = tuple[int, int]


def save_bytes(pending: Import, position: Position, name: str, stream: IO[bytes], size: int) -> None:
    for start in range(0, size or 1, PIECE_BYTES):
        _save(pending, position, False, name, "", stream.read(min(PIECE_BYTES, size - start)))


@contextmanager
def take_bytes(pending: Import, position: Position) -> Iterator[tuple[IO[bytes], int]]:
    """The file and its size. It is deleted from the database, with whatever was read from it before."""
    pieces = pending.pieces.filter(file=position[0], document=position[1])
    with tempfile.SpooledTemporaryFile(PIECE_BYTES) as stream:
        for data in _contents(pieces.filter(is_read=False).order_by("id").values_list("id", flat=True)):
            stream.write(data)
        pieces.delete()
        size = stream.tell()
        stream.seek(0)
        yield stream, size


def save_source(pending: Import, position: Position, source: Source) -> bool:
    """Tells whether the source has a question for the admin."""
    lines, asks = bytearray(), False
    for item in source.items:
        asks = asks or isinstance(item, Question)
        lines += orjson.dumps((type(item).__name__, item), option=orjson.OPT_APPEND_NEWLINE)
        if len(lines) > PIECE_BYTES:
            _save(pending, position, True, source.name, source.format, bytes(lines))
            lines.clear()
    _save(pending, position, True, source.name, source.format, bytes(lines))
    return asks


def load_sources(pending: Import) -> Iterator[Source]:
    pieces = pending.pieces.filter(is_read=True).order_by("file", "document", "id")
    rows = pieces.values_list("file", "document", "name", "format", "id")
    for (_, _, name, format), group in groupby(rows, key=lambda row: row[:4]):
        lines = (line for data in _contents([row[4] for row in group]) for line in data.splitlines())
        yield Source(name, format, map(_item, lines))


def unread(pending: Import) -> QuerySet[Piece]:
    return pending.pieces.filter(is_read=False)


def _save(pending: Import, position: Position, is_read: bool, name: str, format: str, data: bytes) -> None:
    copy_rows(Piece, _COLUMNS, [(pending.id, *position, is_read, name, format, zlib.compress(data, 1))])


def _contents(ids: Iterable[int]) -> Iterator[bytes]:
    for id in ids:
        yield zlib.decompress(Piece.objects.values_list("data", flat=True).get(id=id))


def _item(line: bytes) -> Item:
    kind, fields = orjson.loads(line)
    if fields.get("works"):
        fields["works"] = [Work(**work) for work in fields["works"]]
    fields.pop("untitled", None)
    return _KINDS[kind](**fields)
