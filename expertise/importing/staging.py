"""An import from the console: upload, read on workers, preview, perhaps answer questions, and confirm."""

from collections.abc import Iterator, Mapping, Sequence
from typing import IO, NamedTuple

from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length

from expertise.errors import Refusal
from expertise.importing import pieces
from expertise.jobs.planning import add_stage, create_job
from expertise.models.imports import Import
from expertise.models.jobs import Job
from expertise.models.studies import Study

_STEPS = "expertise.importing.steps"
_FILES_A_STEP = 100


class Upload(NamedTuple):
    """The next `size` bytes of the stream are the file."""

    name: str
    stream: IO[bytes]
    size: int


@transaction.atomic
def start_upload(study: Study, files: Sequence[Upload], by: object, owner: str = "", only_add: bool = False) -> Job:
    label = ", ".join(file.name for file in files) if len(files) < 4 else f"{len(files):,} files"
    pending = study.imports.create(label=label, actor=str(by), owner=owner, only_add=only_add)
    job = open_job(pending, "import")
    for number, file in enumerate(files):
        pieces.save_bytes(pending, (number, 0), *file)
    return _read_and_preview(pending, job)


@transaction.atomic
def answer_questions(pending: Import, columns: Mapping[str, str]) -> Job:
    _hold_preview(pending)
    pending.columns = {**pending.columns, **columns}
    pending.save(update_fields=["columns", "changed_at"])
    return _read_and_preview(pending, open_job(pending, "import"))


@transaction.atomic
def confirm_import(pending: Import, by: object) -> Job:
    _hold_preview(pending)
    pending.actor = str(by)
    pending.save(update_fields=["actor", "changed_at"])
    job = open_job(pending, "import")
    add_stage(job, "Importing", f"{_STEPS}.run_import", [{"dry_run": False}])
    return job


@transaction.atomic
def discard_import(pending: Import) -> None:
    _hold_preview(pending)
    pending.delete()


def open_job(pending: Import, kind: str, **params: object) -> Job:
    pending.job = job = create_job(pending.study, kind, pending=pending.id, **params)
    pending.save(update_fields=["job"])
    job.result = {"url": pending.get_absolute_url()}
    job.save(update_fields=["result"])
    return job


def add_preview(job: Job) -> None:
    add_stage(job, "Preparing the preview", f"{_STEPS}.run_import", [{"dry_run": True}])


def _hold_preview(pending: Import) -> None:
    """A second click, or a second tab, finds that the first has moved on."""
    waiting = Import.objects.select_for_update().filter(id=pending.id, state=Import.State.PREVIEWED)
    job_ids = list(waiting.values_list("job", flat=True))
    if not job_ids or Job.objects.running().filter(id=job_ids[0] or 0).exists():
        raise Refusal("This import is already under way, or done.")


def _read_and_preview(pending: Import, job: Job) -> Job:
    add_stage(job, "Reading the files", f"{_STEPS}.read_files", _batches(pending))
    add_preview(job)
    return job


def _batches(pending: Import) -> Iterator[list[tuple[int, int, str]]]:
    files = pieces.unread(pending).values_list("file", "document", "name").annotate(size=Sum(Length("data")))
    batch, batch_size = [], 0
    for file, document, name, size in files.order_by("file", "document"):
        batch.append((file, document, name))
        batch_size += size
        if len(batch) == _FILES_A_STEP or batch_size > pieces.PIECE_BYTES:
            yield batch
            batch, batch_size = [], 0
    if batch:
        yield batch
