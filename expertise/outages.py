import psycopg2
from django import db

_PASSING = (db.OperationalError, db.InterfaceError, psycopg2.OperationalError, psycopg2.InterfaceError)


def is_outage(error: BaseException) -> bool:
    """A lost connection, a full disk or a deadlock: no fault of the request's. The first may come as the base class."""
    return isinstance(error, _PASSING) or type(error) in (db.DatabaseError, psycopg2.DatabaseError)


def describe(error: BaseException) -> str:
    return "The database failed: " + str(error).strip().partition("\n")[0]
