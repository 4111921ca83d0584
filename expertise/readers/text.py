"""From bytes to text, and from marked-up text to plain text."""

import html
import re
import unicodedata

from bs4.dammit import UnicodeDammit

# Only tags that publishers use are removed, so that "p < 0.05" and "List<T>" stay as written.
_ATTRIBUTES = r"""(?:\s+[\w:.-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*+\s*/?>"""
_BLOCK = re.compile(
    rf"</?(?:jats:)?(?:p|br|div|h[1-6]|title|sec|li|ul|ol|list|list-item|label|abstract){_ATTRIBUTES}", re.I
)
_INLINE = re.compile(
    r"<!\[CDATA\[|\]\]>|</?(?:(?:jats|mml|ns\d):[\w-]+|i|b|u|a|em|strong|su[bp]|inf|span|font|small|tt|scp?|italic|bold"
    rf"|underline|inline-formula|formula|tex(?:-math)?|math|m[ino]|mrow|msu[bp]|mtext|ext-link){_ATTRIBUTES}",
    re.I,
)
# The semicolon is required: html.unescape alone would turn "R&notes" into "R¬es".
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});")
_INVISIBLE = {
    **dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " "),
    **dict.fromkeys([0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF, *range(0xD800, 0xE000)]),
}
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_ACCENTS = re.compile("[\u0300-\u036f]+")
_NOT_WORD = re.compile(r"[\W_]+")


def decode(data: bytes) -> str:
    """The text of a file, whichever way it was saved."""
    return (data and UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup) or ""


def squeeze(text: str) -> str:
    """One line in NFC, with single spaces and no invisible characters."""
    if not text.isprintable():
        text = " ".join(_TERMINAL_COLOUR.sub("", text).translate(_INVISIBLE).split())
    elif "  " in text:
        text = " ".join(text.split())
    return unicodedata.normalize("NFC", text.strip())


def plain(text: str) -> str:
    """`squeeze`, after decoding entities (which Lattes escapes twice) and dropping HTML and JATS tags."""
    for _ in range(3):
        if "&" not in text:
            break
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "<" in text:
        text = _INLINE.sub("", _BLOCK.sub(" ", text))
    return squeeze(text)


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation, for comparing."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _NOT_WORD.sub(" ", text.casefold()).strip()
