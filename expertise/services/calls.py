"""One request to a service, within its limits across all workers, and tried again if it fails."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import httpx
import orjson
from django.conf import settings
from django.utils import timezone

from expertise.limits import count_use, take, wait_for
from expertise.locks import locked

TIMEOUT_SECONDS = 30.0
# The waits before the second and third tries.
BACKOFF_SECONDS = (1.0, 3.0)
# A longer pause is not slept through, so that the worker is free for other work.
LONGEST_SLEEP = 15.0
LARGEST_ANSWER = 64 * 2**20
_DAY = 24 * 3600
# Requests do not arrive as evenly as they leave.
_MARGIN = 1.05


class Unavailable(Exception):
    """The service gave no usable answer. The message never holds the address, which may hold a key."""

    def __init__(self, cause: str, until: datetime | None = None) -> None:
        super().__init__(cause)
        self.until = until


@dataclass
class Service:
    name: str
    base_url: str
    per_second: float
    at_once: int
    # Sent with every request, such as a key. It also tells one quota from another.
    credentials: dict[str, str] = field(default_factory=dict)
    # Names a limit that is counted apart from the service's other one.
    pool: str = ""
    accept: str = "application/json"
    # Whether a bare 429 means that the day's quota is spent.
    has_quota: bool = False

    def get(
        self, path: str, expect: str, params: Mapping[str, str | int] | None = None, *, optional: bool = False
    ) -> Any:
        """The answer, which has the key `expect`; or None if an `optional` thing is not there."""
        url = httpx.URL(self.base_url.rstrip("/") + path, params={**(params or {}), **self.credentials})
        for backoff in (*BACKOFF_SECONDS, 0):
            try:
                with self._turn():
                    reply, body = self._request(url)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                cause = "did not answer in time" if isinstance(error, httpx.TimeoutException) else "cannot be reached"
            else:
                status = reply.status_code
                if optional and status in (404, 409, 410):
                    return None
                if status == 200 and (answer := _parse(body, expect)):
                    return answer
                cause = (
                    "sent something other than the expected data" if status == 200 else f"answered with status {status}"
                )
                if 300 <= status < 500 and status not in (403, 408, 429):
                    break
            self._pause(backoff)
        self._await_pause()
        raise Unavailable(f"{self.name} {cause}")

    def _request(self, url: httpx.URL) -> tuple[httpx.Response, bytes]:
        deadline = time.monotonic() + 2 * TIMEOUT_SECONDS
        for _ in range(4):
            with _client().stream("GET", url, headers={"Accept": self.accept}, timeout=TIMEOUT_SECONDS) as reply:
                body = bytearray()
                for chunk in reply.iter_bytes():
                    body += chunk
                    if len(body) > LARGEST_ANSWER or time.monotonic() > deadline:
                        raise httpx.ReadTimeout("The answer does not end.")
            self._heed(reply)
            # A merged record redirects to its successor. No redirect takes us to another server.
            moved = reply.next_request
            if not moved or (moved.url.scheme, moved.url.netloc) != (url.scheme, url.netloc):
                break
            url = moved.url.copy_merge_params(self.credentials)
        return reply, bytes(body)

    def _heed(self, reply: httpx.Response) -> None:
        def number(name: str) -> float | None:
            text = reply.headers.get(name, "").removesuffix("s")
            return float(text) if text.isascii() and text.replace(".", "", 1).isdigit() and len(text) < 12 else None

        if limit := number("x-rate-limit-limit"):
            per_second = max(0.1, min(100, limit / (number("x-rate-limit-interval") or 1)))
            _announced[self._key] = per_second, max(1, min(8, int(number("x-concurrency-limit") or self.at_once)))
        until_midnight = _DAY - time.time() % _DAY
        if number("x-ratelimit-remaining") == 0:
            self._pause(number("x-ratelimit-reset") or until_midnight)
        elif reply.status_code in (429, 503):
            is_spent = self.has_quota and reply.status_code == 429
            self._pause(number("retry-after") or (until_midnight if is_spent else 0))

    @property
    def _key(self) -> str:
        return f"{self.base_url} {self.pool} {list(self.credentials)}"

    def _pause(self, seconds: float) -> None:
        """For every worker."""
        if seconds:
            count_use(f"pause {self._key}", min(seconds, _DAY))

    def _await_pause(self) -> None:
        while seconds := wait_for(f"pause {self._key}", 1):
            if seconds > LONGEST_SLEEP:
                until = timezone.now() + timedelta(seconds=seconds)
                shown = until + timedelta(seconds=59)
                raise Unavailable(f"{self.name} allows no more requests until {shown:%H:%M} UTC", until)
            time.sleep(seconds)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        while True:
            per_second, at_once = _announced.get(self._key, (self.per_second, self.at_once))
            self._await_pause()
            for slot in range(at_once):
                with locked(f"{self.base_url} slot {slot}", wait=False) as got:
                    if got:
                        count = max(1, int(per_second))
                        while seconds := take(f"pace {self._key}", count, _MARGIN * count / per_second):
                            time.sleep(seconds)
                        yield
                        return
            time.sleep(0.1)


# Requests a second and at once, as each service's headers last gave them to this process.
_announced: dict[str, tuple[float, int]] = {}


@cache
def _client() -> httpx.Client:
    return httpx.Client(headers={"User-Agent": f"Perito/{settings.VERSION}"})


def _parse(body: bytes, expect: str) -> dict[str, Any] | None:
    try:
        answer = orjson.loads(body)
    except orjson.JSONDecodeError:
        return None
    return answer if isinstance(answer, dict) and expect in answer else None
