"""Reads the PERITO_* variables, and refuses a wrong one by name."""

import hashlib
import os
import secrets
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from platformdirs import user_data_path
from psycopg2 import ProgrammingError
from psycopg2.extensions import parse_dsn

from expertise.errors import Refusal
from expertise.hosts import is_loopback


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def count(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < 1:
        raise Refusal(f"{name} must be a whole number above 0, not “{value}”.")
    return int(value)


def url(name: str, *schemes: str) -> str:
    value = text(name)
    try:
        parts = urlsplit(value)
        valid = parts.scheme in schemes and parts.port != 0
    except ValueError:
        valid = False
    if value and not valid:
        raise Refusal(f"{name} must be an address that starts with {' or '.join(f'{s}://' for s in schemes)}.")
    return value


def base_url() -> str:
    value = url("PERITO_BASE_URL", "https", "http").rstrip("/")
    if value and (urlsplit(value).path or not urlsplit(value).hostname):
        raise Refusal("PERITO_BASE_URL must be a host with no path, such as https://perito.example.org.")
    return value


def email() -> dict[str, Any]:
    value = url("PERITO_EMAIL_URL", "smtp", "smtp+tls", "smtp+ssl")
    if not value:
        return {"EMAIL_HOST": ""}
    config = environ.Env.email_url_config(value)
    if not config["EMAIL_HOST"]:
        raise Refusal("PERITO_EMAIL_URL must name a host, as in smtp://mail.example.org:587.")
    config["EMAIL_PORT"] = config["EMAIL_PORT"] or {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}[value.split(":")[0]]
    # A password never crosses the network in the clear.
    if config["EMAIL_HOST_USER"] and value.startswith("smtp:") and not is_loopback(config["EMAIL_HOST"]):
        config["EMAIL_USE_TLS"] = True
    return config


def home() -> Path:
    return Path(text("PERITO_HOME") or user_data_path("perito")).expanduser().resolve()


def secret_key(folder: Path) -> str:
    """The key that signs admins' sessions: made once for each data folder, unless the operator gives one."""
    return text("PERITO_SECRET_KEY") or _made_once(folder, "secret-key")


def _made_once(folder: Path, name: str) -> str:
    path = folder / name
    try:
        if not path.exists():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.link(draft.name, path)  # Fails if another process got there first, whose key then counts.
    except OSError as error:
        if not path.is_file():
            raise Refusal(
                f"Cannot write to {folder}: {error.strerror}. Set PERITO_HOME to a folder of yours."
            ) from None
    return path.read_text()


def socket_folder(folder: Path) -> Path:
    """Where embedded Postgres listens. A socket's path must be short, which the data folder's may not be.

    A folder that is deleted and made again gets another, so that a server left from the old one is never taken for it.
    """
    identity = os.fsencode(folder / _made_once(folder, "identity"))
    return Path("/tmp") / f"perito-{hashlib.sha256(identity).hexdigest()[:20]}"


def database(folder: Path) -> dict[str, Any]:
    if not (value := url("PERITO_DATABASE_URL", "postgres", "postgresql")):
        return {"NAME": "postgres", "USER": "perito", "HOST": str(socket_folder(folder)), "PORT": 5432}
    try:
        options = parse_dsn(value)
        named = {key.upper(): options.pop(key, "") for key in ("user", "password", "host", "port")}
        return {"NAME": options.pop("dbname"), **named, "OPTIONS": options}
    except (ProgrammingError, KeyError):
        raise Refusal("PERITO_DATABASE_URL must be like postgres://user:password@host:5432/database.") from None
