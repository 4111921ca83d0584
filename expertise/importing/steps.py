"""What workers do for an import from the console."""

import tempfile
from typing import IO

from django.db import transaction

from expertise.errors import Refusal
from expertise.importing import pieces
from expertise.importing.batch import import_sources
from expertise.importing.report import Report
from expertise.models.imports import Import
from expertise.models.jobs import Step
from expertise.readers.archives import Unreadable, unpack
from expertise.readers.document import Document
from expertise.readers.files import read_document


def pending_import(step: Step) -> Import:
    return Import.objects.select_related("study").defer("report").get(id=step.job.params["pending"])


def read_files(step: Step) -> None:
    pending = pending_import(step)
    for file, first, name in step.payload or []:
        with pieces.take_bytes(pending, (file, first)) as (stream, size):
            for number, document in enumerate(unpack(name, stream, size), first):
                _read(pending, (file, number), document)


def run_import(step: Step) -> None:
    import_pending(pending_import(step), (step.payload or {})["dry_run"])


@transaction.atomic
def import_pending(pending: Import, dry_run: bool) -> Report:
    sources = pieces.load_sources(pending)
    report = import_sources(
        pending.study, sources, by=pending.actor, owner=pending.owner, only_add=pending.only_add, dry_run=dry_run
    )
    pending.state = Import.State.PREVIEWED if dry_run else Import.State.DONE
    pending.summary, pending.report = " ".join(report.summary()), report.as_json()
    pending.save()
    if not dry_run:
        pending.pieces.all().delete()
    return report


def _read(pending: Import, position: pieces.Position, document: Document | Unreadable) -> None:
    """Of the upload's own bytes, only those of a table with an open question are kept, to be read again."""
    source = read_document(document, pending.columns)
    if isinstance(document, Unreadable) or source.format != "table":
        pieces.save_source(pending, position, source)
        return
    with tempfile.SpooledTemporaryFile(pieces.PIECE_BYTES) as copy:
        _copy_as_read(document, copy)
        if pieces.save_source(pending, position, source):
            try:
                while document.read(pieces.PIECE_BYTES):
                    pass
            except Refusal as refusal:
                raise Refusal(f"{source.name}: {refusal}.") from None
            size = copy.tell()
            copy.seek(0)
            pieces.save_bytes(pending, position, source.name, copy, size)


def _copy_as_read(document: Document, copy: IO[bytes]) -> None:
    read = document.read

    def read_and_copy(size: int) -> bytes:
        copy.write(data := read(size))
        return data

    copy.write(document.start)
    document.read = read_and_copy
