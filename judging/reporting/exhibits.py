"""What a report is made of. It is all plain data, which is stored as JSON and drawn in any format."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, NamedTuple

Chart = Literal["", "lines", "dots", "shares", "intervals", "wins"]
Kind = Literal["text", "count", "mean", "score", "percent", "p", "estimate"]
"""How a column is written. An estimate's cell is `[n, mean, margin]`, and any cell may be None."""


class Column(NamedTuple):
    label: str
    kind: Kind = "text"


@dataclass
class Exhibit:
    """A table whose first column names its rows. With `chart`, its estimates, scores and shares are drawn too."""

    slug: str
    title: str
    note: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    chart: Chart = ""
    axis: str = ""
    reference: tuple[str, float] | None = None
    winners: Sequence[str | None] = ()
    """For a table of paired tests: who, if anyone, won each row significantly."""
    folded: bool = False
    """Pages show the table only on request."""
    simulated: bool = False

    @property
    def caption(self) -> str:
        return f"{self.title} (simulated grades)" if self.simulated else self.title


@dataclass
class Section:
    slug: str
    title: str
    summary: str
    exhibits: list[Exhibit]


@dataclass
class Findings:
    sections: list[Section]
    warnings: list[str] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)
    """The main results, for programs."""

    @property
    def exhibits(self) -> dict[str, Exhibit]:
        return {exhibit.slug: exhibit for section in self.sections for exhibit in section.exhibits}

    def mark_simulated(self, simulated: int, respondents: int) -> None:
        self.figures["simulated"] = simulated
        if simulated:
            for exhibit in self.exhibits.values():
                exhibit.simulated = True
            self.warnings.insert(
                0,
                f"Simulated grades: a program made up the grades of {simulated:,} of {respondents:,} respondents, "
                "so these figures say nothing about any recommender.",
            )

    def dump(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def load(cls, data: dict[str, Any]) -> "Findings":
        def exhibit(fields: dict[str, Any]) -> Exhibit:
            return replace(Exhibit(**fields), columns=[Column(*column) for column in fields["columns"]])

        sections = [Section(**each | {"exhibits": list(map(exhibit, each["exhibits"]))}) for each in data["sections"]]
        return cls(sections, data["warnings"], data["figures"])


def columns(kind: Kind, labels: Iterable[str]) -> list[Column]:
    return [Column(label, kind) for label in labels]


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def one_line(text: object) -> str:
    """Without the control characters that would upset a terminal, XML or TeX."""
    line = str(text)
    return line if line.isprintable() else " ".join("".join(c if c.isprintable() else " " for c in line).split())


def listing(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
