"""What the recommenders need to know of a whole study. It is counted in chunks of researchers and merged in shards."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from recommenders.fusion.usage import Usage, merge_usage
from recommenders.names import SOURCES
from recommenders.packing import pack, unpack
from recommenders.tables import TOTAL, Table, add_up, join
from recommenders.text.analysis import KEYWORDS, Analysis
from recommenders.text.candidates import Candidates
from recommenders.text.spelling import count_cases

Statistics = dict[str, Table]
"""Under a source's name, each tag's number of publications; under "cases" and "usage", how words are used."""

HIGHEST_FREQUENCY = 50


def count(researchers: Iterable[tuple[Analysis, Collection[int]]]) -> Statistics:
    """Each analysis comes with the ids of its publications that are counted with a co-author instead."""
    tables = defaultdict(list)
    for analysis, elsewhere in researchers:
        candidates = Candidates(analysis)
        here = ~np.isin(analysis.publications, list(elsewhere))
        for source, name in enumerate(SOURCES):
            tables[name].append(_publications_per_tag(candidates, source, here))
        tables["cases"].append(count_cases(analysis))
        tables["usage"].append(Usage(candidates).rows())
    gather = {"keywords": _distinct_pairs, "usage": lambda parts: join(parts).sorted()}
    return {name: gather.get(name, add_up)(parts) for name, parts in tables.items()}


def split(counts: Statistics, shards: int) -> list[Statistics]:
    pieces = zip(*(table.split(shards) for table in counts.values()), strict=True)
    return [dict(zip(counts, tables, strict=True)) for tables in pieces]


def merge(counts: Sequence[Statistics], researchers: int) -> tuple[Statistics, dict[str, list[int]]]:
    """Add up all chunks' counts, or one shard of them.

    Most tags are in one publication. They are left out, to be taken for granted by `idf`, so the second result says
    for each source how many tags are in 0, 1, 2 ... `HIGHEST_FREQUENCY` or more publications.
    """
    merged, frequencies = {"usage": merge_usage([chunk["usage"] for chunk in counts], researchers)}, {}
    for name in (*SOURCES, "cases"):
        parts = [chunk[name] for chunk in counts]
        if name == "keywords":
            keys = _distinct_pairs(parts).keys
            parts = [Table(keys, np.ones((len(keys), 1), dtype=np.uint8))]
        table = add_up(parts)
        if name in SOURCES:
            capped = np.minimum(table.counts[table.keys != TOTAL, 0], HIGHEST_FREQUENCY)
            frequencies[name] = np.bincount(capped, minlength=HIGHEST_FREQUENCY + 1).tolist()
        merged[name] = table if name == "cases" else table.select(table.counts[:, 0] > 1)
    return merged, frequencies


def join_shards(shards: Iterable[Statistics]) -> Statistics:
    tables = defaultdict(list)
    for shard in shards:
        for name, table in shard.items():
            tables[name].append(table)
    return {name: join(tables.pop(name)) for name in list(tables)}


def idf(table: Table, keys: np.ndarray) -> np.ndarray:
    return np.log(max(table.total, 1) / np.maximum(table.look_up(keys)[:, 0], 1))


def to_bytes(statistics: Statistics) -> bytes:
    return pack(
        {f"{name}.{part}": getattr(table, part) for name, table in statistics.items() for part in Table._fields}
    )


def from_bytes(data: bytes) -> Statistics:
    arrays = unpack(data)
    names = dict.fromkeys(name.partition(".")[0] for name in arrays)
    return {name: Table(arrays[f"{name}.keys"], arrays[f"{name}.counts"]) for name in names}


def _publications_per_tag(candidates: Candidates, source: int, here: np.ndarray) -> Table:
    analysis = candidates.analysis
    tags, papers = candidates.by_source[source]
    short = candidates.short_in(source)[tags]
    with_source = analysis.papers_with(source)
    keys = np.concatenate([np.full(len(with_source), TOTAL), candidates.keys[tags[short]]])
    papers = np.concatenate([with_source, papers[short]])
    if source == KEYWORDS:
        # Co-authors give one publication different keywords, so until the merge each row names its publication.
        return Table(keys, analysis.publications[papers, None])
    keys = keys[here[papers]]
    return Table(keys, np.ones((len(keys), 1), dtype=np.uint8))


def _distinct_pairs(tables: Sequence[Table]) -> Table:
    table = join(tables)
    table = table.select(np.lexsort((table.counts[:, 0], table.keys)))
    new = np.ones(len(table.keys), dtype=bool)
    new[1:] = (table.keys[1:] != table.keys[:-1]) | (table.counts[1:, 0] != table.counts[:-1, 0])
    return table.select(new)
