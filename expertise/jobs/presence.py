"""Whether a worker or the scheduler is running. Each keeps a named connection open, which ends when it does."""

import threading
import time
from contextlib import suppress

from django.db import Error, connection


def stay_present(part: str) -> None:
    def keep_connection() -> None:
        while True:
            try:
                with connection.cursor() as cursor:
                    cursor.execute("SELECT set_config('application_name', %s, false)", [f"perito {part}"])
            except Error:
                with suppress(Error):
                    connection.close()
            time.sleep(1)

    threading.Thread(target=keep_connection, daemon=True).start()


def count_present(part: str) -> int:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s",
            [f"perito {part}"],
        )
        return cursor.fetchone()[0]


def worker_running() -> bool:
    return count_present("worker") > 0
