"""LETOR rows, as RankLib and SVMrank read them: `label qid:ID 1:value 2:value # comment`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from recommenders.learning.lists import MAX_LABEL, MAX_LIST, Lists

MAX_FEATURES = 2_000
MAX_VALUE = 1e30


class Letor(NamedTuple):
    lists: Lists
    lines: np.ndarray
    """For each of the file's rows, its row in `lists`. They differ where a query's rows were not adjacent."""


def read_letor(text: str) -> Letor:
    """Parse a file's text. A feature that a row leaves out is 0."""
    queries: dict[str, int] = {}
    owners, labels, columns, values = [], [], [], []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if fields := line.partition("#")[0].replace(":", " : ").split():
            try:
                label, query, numbers, row = _read_row(fields)
            except ValueError as error:
                raise ValueError(f"line {number}: {error}") from None
            owners.append(queries.setdefault(query, len(queries)))
            labels.append(label)
            columns.append(numbers)
            values.append(row)
    if not labels:
        raise ValueError("it has no rows")
    sizes = np.bincount(owners)
    if sizes.max() > MAX_LIST:
        raise ValueError(f"query {list(queries)[sizes.argmax()]} has {sizes.max():,} rows; the limit is {MAX_LIST:,}")
    order = np.argsort(owners, kind="stable")
    lines = order.argsort()
    features = np.zeros((len(labels), max(numbers.max(initial=1) for numbers in columns)), np.float32)
    for place, numbers, row in zip(lines, columns, values, strict=True):
        features[place, numbers - 1] = row
    return Letor(Lists(list(queries), sizes, features, np.array(labels)[order]), lines)


def _read_row(fields: list[str]) -> tuple[int, str, np.ndarray, np.ndarray]:
    if len(fields) < 4 or fields[1].lower() != "qid" or len(fields) % 3 != 1 or set(fields[2::3]) != {":"}:
        raise ValueError("a row must look like “2 qid:7 1:0.5 2:0.25”")
    if not re.fullmatch(r"\+?[0-9]{1,2}(\.0*)?", fields[0]) or float(fields[0]) > MAX_LABEL:
        raise ValueError(f"the label “{fields[0][:20]}” is not a whole number from 0 to {MAX_LABEL}")
    try:
        numbers, values = list(map(int, fields[4::3])), np.array(fields[6::3], float)
    except ValueError:
        raise ValueError("a feature must be its number, a colon and a value with a decimal point, like 1:0.5") from None
    if numbers and not 1 <= min(numbers) <= max(numbers) <= MAX_FEATURES:
        raise ValueError(f"features must be numbered from 1 to at most {MAX_FEATURES:,}")
    if len(set(numbers)) < len(numbers):
        raise ValueError("a feature is given twice")
    if not (abs(values) <= MAX_VALUE).all():
        raise ValueError(f"a feature's value is not a number between -{MAX_VALUE:g} and {MAX_VALUE:g}")
    return int(float(fields[0])), fields[3], np.array(numbers, np.int16), values.astype(np.float32)


def write_letor(lists: Lists, comments: Iterable[str]) -> Iterator[str]:
    """A line for each row. Every feature is written, since RankLib refuses a row that lacks the last."""
    layout = " ".join(["%d qid:%s", *(f"{column + 1}:%.7g" for column in range(lists.features.shape[1])), "# %s\n"])
    for label, owner, row, comment in zip(lists.labels, lists.owners, lists.features, comments, strict=True):
        yield layout % (label, lists.queries[owner], *row.tolist(), " ".join(comment.split()))
