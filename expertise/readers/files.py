"""Reading files, folders and archives of any format. Whatever cannot be used comes out as `Skipped`, with its cause."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO

from expertise.errors import Refusal
from expertise.readers import limits
from expertise.readers.archives import Unreadable, files_under, unpack
from expertise.readers.document import Document
from expertise.readers.formats import Format, recognise
from expertise.readers.text import squeeze
from expertise.records import Item, Note, Person, Skipped, Source, Work


def read_paths(paths: Iterable[Path], columns: Mapping[str, str] | None = None) -> Iterator[Source]:
    for path in paths:
        files = files_under(path)
        if not files:
            yield _refused(str(path), "the folder holds no files")
        for file in files:
            try:
                stream = file.open("rb")
            except OSError as error:
                yield _refused(str(file), f"it cannot be opened: {error.strerror}")
                continue
            with stream:
                size = os.fstat(stream.fileno()).st_size if stream.seekable() else limits.WHOLE_BYTES
                for source in read_stream(str(file), stream, size, columns):
                    source.path = squeeze(os.path.abspath(source.name))  # noqa: PTH100 (members of a zip are no files)
                    yield source


def read_stream(name: str, stream: IO[bytes], size: int, columns: Mapping[str, str] | None = None) -> Iterator[Source]:
    return (read_document(document, columns) for document in unpack(name, stream, size))


def read_document(document: Document | Unreadable, columns: Mapping[str, str] | None = None) -> Source:
    """Only the document's start is read until the source's items are asked for."""
    if isinstance(document, Unreadable):
        return _refused(document.name, document.cause)
    document.columns = columns or {}
    try:
        found = recognise(document)
    except Refusal as refusal:
        return _refused(document.name, str(refusal))
    return Source(squeeze(document.name), found.name, checked(_items(found, document)))


def works_in(item: Item) -> list[Work]:
    return [item] if isinstance(item, Work) else item.works or [] if isinstance(item, Person) else []


def checked(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, with unusable records turned into `Skipped` and records' notes into `Note`."""
    for item in items:
        if isinstance(item, Person) and (cause := _person_fault(item)):
            count = len(item.works or [])
            yield Skipped(item.place, cause + (f" ({count} publications were left out with it)" if count > 1 else ""))
            continue
        usable = []
        for work in works_in(item):
            if cause := _work_fault(work):
                is_entry = work is item and not work.title and (work.doi or work.abstract or work.authors)
                yield Skipped(work.place, cause, work if is_entry else None)
            else:
                usable.append(work)
                if work.notes:
                    yield from (Note(work.place, note) for note in work.notes)
        if isinstance(item, Person):
            yield from (Note(item.place, note) for note in item.notes)
            item.works = None if item.works is None else usable
        if usable or not isinstance(item, Work):
            yield item


def _items(found: Format, document: Document) -> Iterator[Item]:
    is_empty = True
    try:
        for item in found.read(document):
            is_empty = is_empty and isinstance(item, Note)
            yield item
    except Refusal as refusal:
        yield Skipped("", squeeze(str(refusal)))
    else:
        if is_empty:
            yield Skipped("", "it holds no records")


def _refused(name: str, cause: str) -> Source:
    return Source(squeeze(name), "", [Skipped("", squeeze(cause))])


def _person_fault(person: Person) -> str:
    if not (person.name or person.id or person.email or person.orcid or person.lattes_id or person.openalex_id):
        return "" if person.scopus_id else "the researcher has no name"
    if len(person.id) > limits.ID_CHARACTERS:
        return f"the id is longer than {limits.ID_CHARACTERS} characters"
    if max(len(person.name), len(person.area)) > limits.NAME_CHARACTERS:
        return f"the name or area is longer than {limits.NAME_CHARACTERS} characters"
    return ""


def _work_fault(work: Work) -> str:
    if not work.title:
        return "the publication has no title"
    if len(work.title) > limits.TITLE_CHARACTERS:
        return f"the title is longer than {limits.TITLE_CHARACTERS:,} characters"
    if len(work.abstract) > limits.ABSTRACT_CHARACTERS:
        return f"the abstract is longer than {limits.ABSTRACT_CHARACTERS:,} characters"
    if len(work.keywords) > limits.KEYWORDS or max(map(len, work.keywords), default=0) > limits.TITLE_CHARACTERS:
        return (
            f"it has more than {limits.KEYWORDS:,} keywords, or one longer than {limits.TITLE_CHARACTERS:,} characters"
        )
    return ""
