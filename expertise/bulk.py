"""Bulk writes through Postgres's COPY."""

import io
from collections.abc import Iterable, Sequence
from itertools import islice

import orjson
from django.db import connection, models

BATCH = 2000


def copy_rows(table: str | type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Lists and tuples become arrays, dictionaries JSON, and None null. Columns go by their names in the database."""
    name = table if isinstance(table, str) else table._meta.db_table
    statement = f"COPY {name} ({', '.join(map(connection.ops.quote_name, columns))}) FROM STDIN"
    lines = ("\t".join(map(_cell, row)) + "\n" for row in rows)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        while batch := "".join(islice(lines, BATCH)):
            cursor.copy_expert(statement, io.BytesIO(batch.encode()), size=1 << 20)


def reserve_ids(model: type[models.Model], count: int) -> list[int]:
    """Primary keys for rows about to be copied, so that other rows can point to them."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT nextval(s) FROM pg_get_serial_sequence(%s, 'id') s, generate_series(1, %s)",
            [model._meta.db_table, count],
        )
        return [key for (key,) in cursor]


def _cell(value: object) -> str:
    if isinstance(value, str):
        text = value
    elif value is None:
        return r"\N"
    elif isinstance(value, list | tuple):
        text = "{" + ",".join([_quote(item) if isinstance(item, str) else str(item) for item in value]) + "}"
    elif isinstance(value, dict):
        text = orjson.dumps(value).decode()
    elif isinstance(value, bytes):
        return r"\\x" + value.hex()
    else:
        return str(value)
    return text.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r")


def _quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
