"""What an import did, or would do. Every input record is counted here or listed with its place and cause."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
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
_ALWAYS_SHOWN = ("added", "updated", "unchanged")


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
        return any(counts.get(name) for _, counts in self.counts() for name in ("added", "updated", "removed"))

    def counts(self) -> Iterator[tuple[str, dict[str, int]]]:
        kinds = {"Researchers": self.researchers, "Publications": self.publications, "Judgments": self.judgments}
        for kind, counts in kinds.items():
            if +counts:
                yield kind, {name: counts[name] for name in OUTCOMES if counts[name] or name in _ALWAYS_SHOWN}

    def summary(self) -> list[str]:
        lines = [
            f"{kind}: {', '.join(f'{count:,} {OUTCOMES[name]}' for name, count in counts.items())}."
            for kind, counts in self.counts()
        ]
        skipped = len(self.skipped) + len(self.questions)
        return [*lines, f"Skipped: {skipped:,}."] if skipped else lines

    def as_json(self) -> dict[str, Any]:
        return {
            "files": self.files,
            "changed": self.changed or bool(self.publications["doubtful"]),
            "counts": [[kind, [[n, OUTCOMES[name]] for name, n in shown.items()]] for kind, shown in self.counts()],
            "skipped": self.skipped,
            "notes": self.notes,
            "questions": [
                # Postgres would reorder an object's keys.
                {**asdict(question), "file": name, "columns": list(question.columns.items())}
                for name, question in self.questions
            ],
        }
