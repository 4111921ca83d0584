"""The test collection as a zip to publish, in which respondents go by pseudonyms."""

import re
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import groupby
from operator import itemgetter

import orjson
from django.conf import settings
from django.template.loader import render_to_string

from expertise.errors import Refusal
from expertise.readers.text import fold
from expertise.withdrawing import keyed_hasher
from judging.collection import Collection, snapshot
from judging.exports import trec
from judging.exports.features import COLUMNS, letor_rows
from judging.exports.selection import Selection, describe_pools
from recommenders.learning.protocol import assign_folds

WITHHELD = "[withheld]"
_ADDRESS = re.compile(
    r"\w@\w+[.-]\w|://|\bwww\.|\w\.(?:com|org|edu|gov)\b|\b\d{4}-\d{4}-\d{4}-\d{3}[\dx]\b|\b\d{16}\b", re.I
)


def bundle(selection: Selection) -> Iterator[bytes]:
    """The same study always gives the same bytes."""
    with tempfile.TemporaryFile() as file:
        with snapshot(), zipfile.ZipFile(file, "w") as archive:
            sums = [f"{_store(archive, name, pieces)}  {name}\n" for name, pieces in _files(selection)]
            _store(archive, "SHA256SUMS", sums)
        file.seek(0)
        yield from iter(partial(file.read, 1 << 20), b"")


def describe_bundle(selection: Selection) -> str:
    return (
        f"{describe_pools(selection)} The bundle holds the finished ones, under pseudonyms. Tags can still identify "
        "a person: read its datasheet before you publish it."
    )


def _store(archive: zipfile.ZipFile, name: str, pieces: Iterable[str]) -> str:
    entry, checksum = zipfile.ZipInfo(name), sha256()
    entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    with archive.open(entry, "w") as member:
        for data in map(str.encode, pieces):
            member.write(data)
            checksum.update(data)
    return checksum.hexdigest()


def _files(selection: Selection) -> Iterator[tuple[str, Iterable[str]]]:
    study, finished = selection.study, replace(selection, finished_only=True)
    collection = Collection(study, finished.pools)
    if not collection.respondents:
        raise Refusal(f"Nobody in “{study.slug}” has finished judging yet, so there is no collection to publish.")
    digest = keyed_hasher()
    # Hexadecimal, because the hasher ignores case and ids do not.
    names = {key: "p" + digest("pseudonym", f"{study.id} {key.encode().hex()}")[:12] for key in collection.respondents}
    # The order of the real ids would tell something about them.
    grades = {key: collection.respondents[key] for key in sorted(names, key=names.__getitem__)}
    folds = zip(grades, assign_folds(list(grades), study.seed), strict=True)

    yield "DATASHEET.md", [_datasheet(selection, collection)]
    yield "qrels.txt", _renamed(trec.qrels(finished), names)
    yield "grades.tsv", ("".join(f"{names[key]}\t{t}\t{g}\n" for t, g in tags.items()) for key, tags in grades.items())
    yield "tags.tsv", _tags(finished, collection)
    yield "folds.tsv", (f"{names[key]}\t{number + 1}\n" for key, number in folds)
    yield "features.txt", letor_rows(collection, grades, names)
    for recommender, run in groupby(trec.runs_by_recommender(finished), itemgetter(0)):
        yield f"runs/{recommender}.txt", _renamed((text for _, text in run), names)


def _renamed(pieces: Iterable[str], names: Mapping[str, str]) -> list[str]:
    """Each piece is one researcher's lines, which begin with their id. They come out in the pseudonyms' order."""
    keyed = ((text.partition(" ")[0], "\n" + text) for text in pieces)
    return sorted(text.replace(f"\n{key} ", f"\n{names[key]} ")[1:] for key, text in keyed if key in names)


def _tags(selection: Selection, collection: Collection) -> Iterator[str]:
    """Papers and uploads can put a name or an address into a tag. Such a tag keeps its id and loses its text."""
    used = {tag for tags in collection.respondents.values() for tag in tags}
    used.update(*(ranking.tags for rankings in collection.rankings.values() for ranking in rankings.values()))
    people = {form for name in selection.study.researchers.values_list("name", flat=True) for form in _forms(name)}
    for tag, text in (line.split("\t") for lines in trec.tags(selection) for line in lines.splitlines()):
        if tag in used:
            words = fold(text).split()
            named = any(frozenset(words[n : n + size]) in people for size in (2, 3) for n in range(len(words)))
            yield f"{tag}\t{WITHHELD if named or _ADDRESS.search(text) else text}\n"


def _forms(name: str) -> Iterator[frozenset[str]]:
    """The words by which a text may call someone: the first name and the last, with or without one in between."""
    family, comma, given = name.partition(",")
    words = fold(f"{given} {family}" if comma else name).split()
    if len(set(words[:1] + words[-1:])) == 2:
        yield from (frozenset([words[0], middle, words[-1]]) for middle in words)


def _datasheet(selection: Selection, collection: Collection) -> str:
    counts = Counter(grade for tags in collection.respondents.values() for grade in tags.values())
    drawn = Counter(pool.generation for pool in collection.finished)
    generations = [
        {
            "follow_up": generation.follow_up,
            "pools": drawn[key],
            "record": orjson.dumps(
                {"settings": generation.settings, "versions": generation.versions},
                option=orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS,
            ).decode(),
        }
        for key, generation in sorted(collection.generations.items())
    ]
    context = {
        "study": selection.study,
        "version": settings.VERSION,
        "researchers": selection.study.researchers.count(),
        "respondents": len(collection.respondents),
        "simulated": collection.simulated,
        "unfinished": selection.pools.judged().filter(finished_at=None).count(),
        "flagged": None if selection.without_flagged else sum(pool.flagged for pool in collection.finished),
        "judgments": counts.total(),
        "grades": [counts[grade] for grade in (1, 2, 3, 4)],
        "added": [(each, len(collection.trainers[name])) for name, each in sorted(collection.added.items())],
        "generations": generations,
        "columns": COLUMNS,
        "withheld": WITHHELD,
    }
    return render_to_string("findings/datasheet.md", context)
