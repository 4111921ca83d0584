"""What RIS, Web of Science and MEDLINE share: records of tagged lines, parsed by rispy."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rispy import RisParser

from expertise.records import Skipped


@dataclass
class Tagged:
    """A record, as the lines under each tag."""

    place: str
    lines: dict[str, list[str]]

    def each(self, *tags: str) -> list[str]:
        """The lines of the first of these tags that has any."""
        return next((found for tag in tags if (found := list(filter(None, self.lines.get(tag, []))))), [])

    def text(self, *tags: str) -> str:
        return " ".join(self.each(*tags))

    def first(self, *tags: str) -> str:
        return next(iter(self.each(*tags)), "")


class _Parser(RisParser):
    START_TAG = "BEGIN"

    def __init__(self, line: re.Pattern[str], tags: list[str]) -> None:
        mapping = {tag: tag for tag in [self.START_TAG, self.UNKNOWN_TAG, *tags]}
        super().__init__(mapping=mapping, list_tags=list(mapping), delimiter_tags_mapping={}, skip_unknown_tags=True)
        self.line = line

    def parse_line(self, line: str) -> tuple[str, str] | tuple[None, str]:
        found = self.line.match(line)
        return (found[1], line[found.end() :].strip()) if found else (None, line.strip())


def read_tagged(text: str, line: re.Pattern[str], start: str, tags: str) -> Iterator[Tagged | Skipped]:
    """`line` matches a line's tag, and `start` is the tag that opens a record.

    rispy is given one record at a time, closed by us: by itself it drops a last record that has no end tag, runs
    together two records that have none between them, and tells no line numbers.
    """
    parser = _Parser(line, [start, *tags.split()])
    lines = text.split("\n")
    starts = [n for n, content in enumerate(lines) if start in content[:8] and parser.parse_line(content)[0] == start]
    for begin, end in zip([0, *starts], [*starts, len(lines)], strict=True):
        record = lines[begin:end]
        marks = [parser.parse_line(content)[0] for content in record]
        close = 0 if marks[:1] != [start] else marks.index("ER") if "ER" in marks else len(record)
        if close:
            parsed = parser.parse_lines(iter([parser.START_TAG, *record[:close], "ER  - "]))
            yield Tagged(f"line {begin + 1}", parsed[0])
        for number, mark in enumerate(marks[close:], begin + close + 1):
            if mark in ("TI", "T1"):
                yield Skipped(f"line {number}", f"the record does not begin with a {start} line")
