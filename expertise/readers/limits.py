"""Bounds on input, each well above real use. docs/importing.md states them."""

MEGABYTE = 2**20

# JSON Lines and CSV are read in blocks; every other format is held in memory whole.
STREAMED_BYTES = 16_384 * MEGABYTE
WHOLE_BYTES = 256 * MEGABYTE
LINE_BYTES = 64 * MEGABYTE

# All the files of one upload together.
UPLOAD_BYTES = 2_048 * MEGABYTE

# For one archive with everything inside it. Text packs about 5 to 1, and Lattes XML up to 20 to 1.
NESTING = 4
MEMBERS = 200_000
PACKING_RATIO = 500
PACKING_RATIO_FROM_BYTES = 32 * MEGABYTE

SHEET_CELLS = 20_000_000
ID_CHARACTERS = 100
NAME_CHARACTERS = 300
TITLE_CHARACTERS = 2_000
ABSTRACT_CHARACTERS = 100_000
KEYWORDS = 1_000


def megabytes(size: int) -> str:
    return f"{size // MEGABYTE:,} MB"
