"""Child processes that never outlive the command that started them."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

from django.conf import settings

WATCH_PARENT = "PERITO_WATCH_PARENT"


class Child:
    """`perito ARGUMENTS` in a process group of its own. Its input is a pipe that closes when we die."""

    def __init__(self, *arguments: str) -> None:
        self.arguments = arguments
        self.process = self._spawn()

    def _spawn(self) -> "subprocess.Popen[bytes]":
        self.started = time.monotonic()
        return subprocess.Popen(
            [sys.executable, "-m", "perito", *self.arguments],
            cwd=settings.PACKAGE.parent,
            env={**os.environ, WATCH_PARENT: "1", "PERITO_HOME": str(settings.HOME)},
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            start_new_session=True,
        )

    def revive(self) -> None:
        if self.process.poll() is not None and time.monotonic() - self.started > 2:
            print(f"The {self.arguments[0]} process stopped; starting it again.", file=sys.stderr)
            self.stop()
            self.process = self._spawn()

    def stop(self) -> None:
        """All work survives a kill, so there is nothing to wait for."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()


def die_with_parent() -> bool:
    """If this process is a Child, which it tells, its whole group ends when the parent does."""

    def watch() -> None:
        os.read(0, 1)
        os.killpg(0, signal.SIGKILL)

    if child := bool(os.environ.pop(WATCH_PARENT, None)):
        threading.Thread(target=watch, daemon=True).start()
    return child
