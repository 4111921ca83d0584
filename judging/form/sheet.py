"""One pool as the judging page shows it, and what a plain submit of that page changes."""

from collections.abc import Mapping
from typing import Any

from judging.form.rating import Rating, field_name, now_ms, tag_of_field
from judging.form.scale import scale
from judging.models.pools import Pool

GRADES = {"1": 1, "2": 2, "3": 3, "4": 4}


def sheet(pool: Pool, *, blank: bool = False) -> dict[str, Any]:
    rows = pool.tags.order_by("position").values_list("id", "text", "judgment__grade", "judgment__seq")
    tags = [
        {"name": field_name(key), "text": text, "grade": "" if blank else str(grade or ""), "seq": str(seq or "")}
        for key, text, grade, seq in rows
    ]
    rated = [f"{tag['name']}:{tag['grade']}" for tag in tags if tag["grade"]]
    return {
        "pool": pool,
        "tags": tags,
        "rated": len(rated),
        "shown": " ".join(rated),
        "scale": scale(),
        "now": now_ms(),
    }


def changes(fields: Mapping[str, Any]) -> list[Rating]:
    """Only what differs from the page as it was shown, so that a stale tab undoes nothing."""
    shown = dict(entry.partition(":")[::2] for entry in fields.get("shown", "").split())
    wanted: dict[str, int | None] = {
        name: GRADES[value] for name, value in fields.items() if value in GRADES and value != shown.get(name)
    }
    if cleared := fields.get("clear"):
        wanted[cleared] = None
    return [Rating(tag, grade, now_ms()) for name, grade in wanted.items() if (tag := tag_of_field(name))]
