"""What all of Perito's commands share."""

import sys
import time
from contextlib import ExitStack, nullcontext
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand
from django.db import connection
from tqdm import tqdm

from expertise.errors import Refusal
from expertise.jobs.planning import wake_workers
from expertise.jobs.running import finish_jobs
from expertise.models.jobs import Job
from expertise.models.studies import Study
from expertise.outages import describe, is_outage
from expertise.studies import find_study

DATABASE_PATIENCE = 60


class PeritoCommand(BaseCommand):
    """Data goes to `self.stdout` and messages through `say`. A Refusal becomes one message and a failing status."""

    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color")
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            with ExitStack() as self.started:
                return super().execute(*args, **options)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise Refusal(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.") from error
        except Exception as error:
            if is_outage(error):
                raise Refusal(describe(error)) from error
            raise

    def say(self, message: str) -> None:
        print(message, file=sys.stderr, flush=True)

    def ask(self, question: str) -> bool:
        print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    def confirm(self, question: str) -> None:
        if not self.ask(question):
            raise Refusal("Nothing was done. Answer “y”, or add --yes, to go ahead.")

    def open_database(self) -> None:
        """Joins or starts the database, brought up to date, until the command ends."""
        self.started.enter_context(import_module(settings.SERVICES).database())

    def open_study(self, slug: str) -> Study:
        self.open_database()
        return find_study(slug)

    def wait_for(self, job: Job, *, own_workers: bool = True) -> Job:
        """Shows progress until the job ends, with workers of our own if none is running, and returns it done."""
        bar = tqdm(file=sys.stderr, leave=False, disable=None, bar_format="{desc} {bar} {n}/{total} [{elapsed}]")
        workers = import_module(settings.SERVICES).workers() if own_workers else nullcontext(lambda: None)
        with bar, workers as ensure_worker:
            nudged, answered = 0.0, (begun := time.monotonic())
            while job.state == Job.State.RUNNING:
                try:
                    if time.monotonic() - nudged > 2:
                        ensure_worker()
                        finish_jobs()
                        wake_workers()
                        nudged = time.monotonic()
                    self._show(job, bar)
                    answered = time.monotonic()
                except Exception as error:
                    if not is_outage(error) or time.monotonic() - answered > DATABASE_PATIENCE:
                        raise
                    connection.close()
                time.sleep(min(0.1 + (time.monotonic() - begun) / 100, 1))
        if job.state != Job.State.DONE:
            raise Refusal(job.note or f"The {job.kind} was cancelled.")
        return job

    def _show(self, job: Job, bar: tqdm) -> None:
        label, done, total = job.progress()
        try:
            job.refresh_from_db()
        except Job.DoesNotExist:
            raise Refusal("The study was deleted meanwhile.") from None
        label = job.note or label
        if not bar.disable:
            bar.total, bar.n, bar.desc = total, done, label
            bar.refresh()
        elif job.state == Job.State.RUNNING and label != getattr(self, "shown", None):
            self.say(f"{label}…")
            self.shown = label
