"""Whether any worker is running. Each keeps a named connection open, which ends the moment that it does."""

import time
from contextlib import suppress

from django.db import Error, connection

NAME = "perito worker"


def stay_present() -> None:
    while True:
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT set_config('application_name', %s, false)", [NAME])
        except Error:
            with suppress(Error):
                connection.close()
        time.sleep(1)


def worker_running() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s", [NAME]
        )
        return cursor.fetchone() is not None
