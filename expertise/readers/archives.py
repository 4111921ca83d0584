"""Opens folders, zips, tars and gzipped files down to their documents, within the limits."""

import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, cast

from expertise.errors import Refusal
from expertise.readers import limits
from expertise.readers.document import Document

DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, RuntimeError)
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_CLUTTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}


@dataclass
class Unreadable:
    name: str
    cause: str


class _OverLimit(Refusal):
    """Ends the whole archive, where other refusals end one member."""


class _Allowance:
    """What one file may still unpack to, so that archives inside it share one limit."""

    def __init__(self, packed: int) -> None:
        self.size = min(limits.STREAMED_BYTES, max(limits.PACKING_RATIO_FROM_BYTES, packed * limits.PACKING_RATIO))
        self.unpacked = 0
        self.members = 0

    def check(self, size: int = 0, members: int = 0) -> None:
        if self.unpacked + size > self.size:
            raise _OverLimit(f"it unpacks to more than {limits.megabytes(self.size)}, the limit for a file of its size")
        if self.members + members > limits.MEMBERS:
            raise _OverLimit(f"it holds more than {limits.MEMBERS:,} files")


class _Metered:
    """A stream that counts against the allowance, and whose faults are refusals."""

    def __init__(self, stream: IO[bytes], allowance: _Allowance) -> None:
        self.stream, self.allowance, self.ahead = stream, allowance, b""

    def peek(self) -> bytes:
        self.ahead = self.read(512)
        return self.ahead

    def read(self, size: int) -> bytes:
        data, self.ahead = self.ahead[:size], self.ahead[size:]
        try:
            more = self.stream.read(size - len(data))
        except DAMAGE as error:
            raise Refusal(_damaged(error)) from None
        self.allowance.unpacked += len(more)
        self.allowance.check()
        return data + more


def files_under(path: Path) -> list[Path]:
    """The file itself, or a folder's files in order of name, without hidden ones."""
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.rglob("*") if file.is_file() and not is_clutter(str(file.relative_to(path))))


def is_clutter(name: str) -> bool:
    """What file managers and office programs leave in a folder."""
    return any(
        part in _CLUTTER or (part.startswith((".", "~$")) and part != "..") for part in PurePosixPath(name).parts
    )


def unpack(name: str, stream: IO[bytes], size: int) -> Iterator[Document | Unreadable]:
    """Each document must be read before the next one is asked for."""
    try:
        allowance = _Allowance(size)
        allowance.check(size)
        yield from _unpack(name, stream, allowance, depth=0)
    except _OverLimit as refusal:
        yield Unreadable(name, str(refusal))


def _unpack(name: str, stream: IO[bytes], allowance: _Allowance, depth: int) -> Iterator[Document | Unreadable]:
    metered = _Metered(stream, allowance)
    try:
        start = metered.peek()
        is_zip, is_gzip, is_tar = (
            start.startswith(b"PK\x03\x04"),
            start.startswith(b"\x1f\x8b"),
            start[257:262] == b"ustar",
        )
        if not (is_zip or is_gzip or is_tar):
            yield Document(name, metered.read)
        elif depth >= limits.NESTING:
            raise _OverLimit(f"it holds archives nested more than {limits.NESTING} deep")
        elif is_gzip:
            unzipped = cast(IO[bytes], gzip.GzipFile(fileobj=cast(IO[bytes], metered)))
            yield from _unpack(name, unzipped, allowance, depth + 1)
        elif is_tar:
            yield from _unpack_tar(name, cast(IO[bytes], metered), allowance, depth)
        elif depth == 0 and stream.seekable():
            yield from _unpack_zip(name, stream, allowance, depth)
        else:
            with tempfile.SpooledTemporaryFile(limits.WHOLE_BYTES) as copy:
                shutil.copyfileobj(cast(IO[bytes], metered), cast(IO[bytes], copy))
                yield from _unpack_zip(name, copy, allowance, depth)
    except _OverLimit:
        raise
    except Refusal as refusal:
        yield Unreadable(name, str(refusal))
    except DAMAGE as error:
        yield Unreadable(name, _damaged(error))


def _unpack_zip(name: str, stream: IO[bytes], allowance: _Allowance, depth: int) -> Iterator[Document | Unreadable]:
    with zipfile.ZipFile(stream) as archive:
        members = [each for each in archive.infolist() if each.filename[-1:] != "/" and not is_clutter(each.filename)]
        size = sum(member.file_size for member in members)
        allowance.check(size, len(members))
        allowance.members += len(members)
        names = set(archive.namelist())
        if names & _WORKBOOK_PARTS:
            stream.seek(0)
            yield Document(name, _Metered(stream, allowance).read)
        elif "[Content_Types].xml" in names:
            raise Refusal("it is a Word or PowerPoint document; copy its table into a spreadsheet")
        elif not members:
            raise Refusal("the archive holds no files")
        else:
            for member in sorted(members, key=lambda member: member.filename):
                inner = f"{name}/{member.filename}"
                try:
                    if member.flag_bits & 1:
                        yield Unreadable(inner, "it is protected by a password; unpack it first")
                        continue
                    opened = archive.open(member)
                except DAMAGE as error:
                    yield Unreadable(inner, _damaged(error))
                    continue
                with opened:
                    yield from _unpack(inner, opened, allowance, depth + 1)


def _unpack_tar(name: str, stream: IO[bytes], allowance: _Allowance, depth: int) -> Iterator[Document | Unreadable]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            allowance.members += 1
            allowance.check(member.size)
            if member.isfile() and not is_clutter(member.name):
                opened = archive.extractfile(member) or io.BytesIO()
                yield from _unpack(f"{name}/{member.name}", opened, allowance, depth + 1)


def _damaged(error: Exception) -> str:
    return f"the archive is damaged or cut short ({error}); download it again"
