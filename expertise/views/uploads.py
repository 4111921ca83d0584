"""Receives thousands of files in one request. Django's own handler would keep a temporary file open for each."""

from typing import IO, Any

from django.core.exceptions import TooManyFilesSent
from django.core.files.uploadhandler import FileUploadHandler
from django.http import HttpRequest

from expertise.errors import Refusal
from expertise.importing.staging import Upload
from expertise.readers import limits
from expertise.readers.archives import is_clutter
from expertise.readers.text import squeeze


class _OneSpool(FileUploadHandler):
    def __init__(self, spool: IO[bytes]) -> None:
        super().__init__()
        self.spool = spool
        self.files: list[Upload] = []

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self.is_wanted = not is_clutter(self.file_name or "")

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        if self.is_wanted:
            self.spool.write(raw_data)

    def file_complete(self, file_size: int) -> None:
        if self.is_wanted:
            self.files.append(Upload(squeeze(self.file_name or "")[:255], self.spool, file_size))


def receive_files(request: HttpRequest, spool: IO[bytes]) -> list[Upload]:
    """Must come before anything else that reads the request's body, the CSRF check included."""
    length = request.META.get("CONTENT_LENGTH") or "0"
    if str(length).isdecimal() and int(length) > limits.UPLOAD_BYTES:
        raise Refusal(f"One upload may hold {limits.megabytes(limits.UPLOAD_BYTES)}. Zip the files, or send fewer.")
    handler = _OneSpool(spool)
    request.upload_handlers = [handler]
    try:
        request.POST  # noqa: B018 (reads the body)
    except TooManyFilesSent:
        raise Refusal("Those are too many files for one upload. Put them in a zip, and send that.") from None
    spool.seek(0)
    return handler.files
