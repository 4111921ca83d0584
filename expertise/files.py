import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from expertise.errors import Refusal


@contextmanager
def whole_file(path: Path, *, private: bool = False) -> Iterator[IO[bytes]]:
    """A file that appears only once it is complete, so a failure leaves an earlier one as it was."""
    if path.is_dir():
        raise Refusal(f"{path} is a folder. Name a file.")
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}.")
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".perito-") as folder:
        draft = Path(folder) / "draft"
        draft.touch(mode=0o600 if private else 0o666)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
