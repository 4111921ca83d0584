"""Running an export: as one stream, as a file each, or as a zip of those."""

import tempfile
import zipfile
from collections.abc import Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import IO
from urllib.parse import quote

from django.utils.module_loading import import_string

from expertise.studies import log_event
from judging.exports.kinds import EXPORTS
from judging.exports.selection import Selection

CHUNK_BYTES = 1 << 18


def export(kind: str, selection: Selection, by: object) -> Iterator[bytes]:
    return _in_chunks(_start(EXPORTS[kind].function, kind, selection, by))


def export_files(kind: str, selection: Selection, by: object) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Each file's name and content. An id may hold any character, so names are percent-encoded."""
    chosen = EXPORTS[kind]
    sections = _start(f"{chosen.function}_by_{chosen.split_by}", kind, selection, by)
    taken: set[str] = set()
    for name, theirs in groupby(sections, itemgetter(0)):
        stem = quote(name, safe="")[:200]
        while stem.lower() in taken:  # Many file systems take "A1" and "a1" for one name.
            stem += "~"
        taken.add(stem.lower())
        yield f"{stem}.{kind}", _in_chunks(text for _, text in theirs)


def export_zip(kind: str, selection: Selection, by: object) -> IO[bytes]:
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the caller sends and closes it)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, chunks in export_files(kind, selection, by):
            with archive.open(name, "w") as member:
                member.writelines(chunks)
    file.seek(0)
    return file


def summarise(kind: str, selection: Selection) -> str:
    return str(import_string(f"judging.{EXPORTS[kind].summary}")(selection))


def _start(function: str, kind: str, selection: Selection, by: object) -> Iterator:
    """Makes the first piece at once, so that a refusal comes before any file or reply is begun."""
    pieces = iter(import_string(f"judging.{function}")(selection))
    first = list(islice(pieces, 1))
    log_event(selection.study, by, f"exported {kind}" + (" for one researcher" if selection.researcher else ""))
    return chain(first, pieces)


def _in_chunks(pieces: Iterator[str | bytes]) -> Iterator[bytes]:
    chunk = bytearray()
    for piece in pieces:
        chunk += piece.encode() if isinstance(piece, str) else piece
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)
