"""One unpacked file, offered to a reader as text, lines, JSON or XML."""

import codecs
import io
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from xml.etree import ElementTree

import orjson

from expertise.errors import Refusal
from expertise.readers import limits
from expertise.readers.text import decode
from expertise.records import Skipped

_HEAD_BYTES = 256 * 1024
_BLOCK_BYTES = 8 * limits.MEGABYTE
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(?:[0-8]|1[124-9]|2\d|3[01]|x1?[0-8bcefBCEF]|x1[9adAD]);")


@dataclass
class Document:
    name: str
    # Reads up to so many bytes, once through, and refuses past the limits.
    read: Callable[[int], bytes]
    # The admin's answers about a table: from a column's heading to a field, or to "ignore".
    columns: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def start(self) -> bytes:
        return self.read(_HEAD_BYTES)

    @cached_property
    def head(self) -> str:
        """The first lines, by which a format is recognised."""
        start = self.start
        if len(start) == _HEAD_BYTES and not self._is_wide:
            start = start.rstrip(bytes(range(0x80, 0x100)))  # the cut may have fallen inside a character
        return _unix_lines(decode(start))

    @property
    def _is_wide(self) -> bool:
        return self.start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))

    def data(self) -> bytes:
        rest = io.BytesIO()
        while block := self.read(_BLOCK_BYTES):
            rest.write(block)
            if rest.tell() > limits.WHOLE_BYTES:
                raise Refusal(f"it is larger than {limits.megabytes(limits.WHOLE_BYTES)}; export it in several parts")
        return self.start + rest.getvalue()

    def text(self) -> str:
        return self.head if len(self.start) < _HEAD_BYTES else _unix_lines(decode(self.data()))

    def lines(self) -> Iterator[str]:
        """Lines with their ends, holding only a block of the file at a time."""
        if self._is_wide or len(self.start) < _HEAD_BYTES:
            yield from io.StringIO(self.text())
            return
        pending = self.start
        while block := self.read(_BLOCK_BYTES):
            pending += block
            if end := pending.rfind(b"\n") + 1 or pending.rfind(b"\r", 0, -1) + 1:
                yield from io.StringIO(_unix_lines(decode(pending[:end])))
                pending = pending[end:]
            if len(pending) > limits.LINE_BYTES:
                raise Refusal(f"it has a line longer than {limits.megabytes(limits.LINE_BYTES)}")
        yield from io.StringIO(_unix_lines(decode(pending)))

    def json_values(self) -> Iterator[tuple[str, Any] | Skipped]:
        """Each value with its place, whether the file is JSON Lines, one JSON list or one JSON object."""
        if not self._has_a_value_a_line():
            # Pretty-printing JSON Lines gives several objects, each closed at the margin.
            parts = re.split(r"(?<=\n\})(?=\s*\{)", self.text())
            try:
                value = _parse_json(f"[{','.join(parts)}]" if len(parts) > 1 else parts[0])
            except json.JSONDecodeError as error:
                raise Refusal(f"line {error.lineno} is not valid JSON: {error.msg}") from None
            for number, member in enumerate(value if isinstance(value, list) else [value], 1):
                yield f"record {number}", member
            return
        for number, line in enumerate(self.lines(), 1):
            if line := line.strip().removesuffix(","):
                try:
                    yield f"line {number}", _parse_json(line)
                except json.JSONDecodeError as error:
                    yield Skipped(f"line {number}", f"not valid JSON at column {error.colno}: {error.msg}")

    def _has_a_value_a_line(self) -> bool:
        """Even if the first line is broken."""
        first, _, rest = self.head.strip().partition("\n")
        if first.startswith("["):
            return first.rstrip().endswith("]") and rest.lstrip().startswith("{")
        return not rest or first.rstrip(", ").endswith("}") or (bool(re.search(r'^\{ ?"', rest, re.M)) and first != "{")

    def xml(self) -> ElementTree.Element:
        # ElementTree fetches nothing from outside, so entities that expand are the one danger, and no export has any.
        text = self.text().strip()
        if "<!ENTITY" in text:
            raise Refusal("it declares XML entities, which no export does")
        try:
            return ElementTree.fromstring(text)
        except ElementTree.ParseError:
            pass
        try:
            # Text pasted into a CV from a PDF brings control characters, which Lattes exports although XML bans them.
            return ElementTree.fromstring(_NOT_XML.sub(" ", text))
        except ElementTree.ParseError as error:
            raise Refusal(f"the XML is damaged or cut short ({error}); download it again") from None


def outermost(
    root: ElementTree.Element, wanted: Callable[[ElementTree.Element], object]
) -> Iterator[ElementTree.Element]:
    """The wanted elements in file order, without looking inside them."""
    ahead = [root]
    while ahead:
        if wanted(node := ahead.pop()):
            yield node
        else:
            ahead.extend(reversed(node))


def _parse_json(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        try:
            # Python's own files may hold NaN, half a surrogate pair or a raw tab, which orjson refuses.
            return json.loads(text, strict=False, parse_constant=lambda _: None)
        except (ValueError, RecursionError):
            raise error from None


def _unix_lines(text: str) -> str:
    # Joining exports end to end leaves their byte-order marks inside.
    text = text.replace("\ufeff", "")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
