"""Wall time and the largest process, for a command and the workers behind it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil


@dataclass
class Reading:
    seconds: float = 0
    megabytes: int = 0


@contextmanager
def stopwatch(name: str) -> Iterator[Reading]:
    """Prints a table row. Memory is that of the largest Python process, sampled twice a second."""
    reading, over = Reading(), threading.Event()

    def sample() -> None:
        while not over.wait(0.5):
            for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
                with suppress(psutil.Error):
                    if process.name().startswith("python"):
                        reading.megabytes = max(reading.megabytes, process.memory_info().rss >> 20)

    threading.Thread(target=sample, daemon=True).start()
    start = time.perf_counter()
    try:
        yield reading
    finally:
        over.set()
    reading.seconds = time.perf_counter() - start
    print(f"| {name} | {reading.seconds:.2f} | {reading.megabytes or ''} |", flush=True)
