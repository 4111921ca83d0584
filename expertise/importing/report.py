"""What an import did, or would do. Every input record is counted here or listed with its place and cause."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from expertise.records import Question


class Line(NamedTuple):
    file: str
    place: str
    text: str

    def __str__(self) -> str:
        return f"{', '.join(filter(None, (self.file, self.place)))}: {self.text}"


OUTCOMES = {
    "added": "added",
    "updated": "updated",
    "unchanged": "unchanged",
    "repeated": "merged with another record of the same paper",
    "removed": "removed, as the corrected file no longer lists them",
    "doubtful": "left for review",
}


@dataclass
class Report:
    files: int = 0
    researchers: Counter[str] = field(default_factory=Counter)
    # Counted by researcher: a paper that two of them list counts twice.
    publications: Counter[str] = field(default_factory=Counter)
    judgments: Counter[str] = field(default_factory=Counter)
    skipped: list[Line] = field(default_factory=list)
    notes: list[Line] = field(default_factory=list)
    questions: list[tuple[str, Question]] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not (+self.researchers or +self.publications or +self.judgments)

    @property
    def changed(self) -> bool:
        return any(counts[name] for counts in self.counts().values() for name in ("added", "updated", "removed"))

    def counts(self) -> dict[str, Counter[str]]:
        kinds = {"Researchers": self.researchers, "Publications": self.publications, "Judgments": self.judgments}
        return {kind: counts for kind, counts in kinds.items() if +counts}

    def summary(self) -> list[str]:
        lines = []
        for kind, counts in self.counts().items():
            shown = [name for name in OUTCOMES if counts[name] or name in ("added", "updated", "unchanged")]
            lines.append(f"{kind}: {', '.join(f'{counts[name]:,} {OUTCOMES[name]}' for name in shown)}.")
        if self.skipped:
            lines.append(f"Skipped: {len(self.skipped):,}.")
        return lines

    def as_json(self) -> dict[str, Any]:
        return {
            "files": self.files,
            "summary": " ".join(self.summary()),
            "counts": {kind: dict(+counts) for kind, counts in self.counts().items()},
            "skipped": self.skipped,
            "notes": self.notes,
        }
