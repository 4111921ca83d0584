"""Relevance feedback over results that come in a file, with no database."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import IO, Any, NamedTuple

from expertise.errors import Refusal
from expertise.readers.archives import Unreadable, unpack
from expertise.readers.limits import WHOLE_BYTES
from expertise.readers.text import plain, squeeze
from expertise.records import Skipped
from recommenders.embeddings import load_embedder
from recommenders.feedback import METHODS, WITHOUT_MODEL, Marks, Result, ResultList, rerank
from recommenders.feedback.results import MAX_CHARACTERS, MAX_RESULTS

Id = str | int | float

# SearXNG calls the snippet "content", and the C-SEARCH paper "description".
SNIPPET_KEYS = ("snippet", "description", "content", "abstract")
# One query's results often come several times over, with other marks.
REMEMBERED_LISTS = 32


class Case(NamedTuple):
    query: str
    ids: list[Id]
    results: ResultList
    marks: Marks


def read_cases(name: str, stream: IO[bytes]) -> Iterator[Case]:
    """Stops at the first that cannot be used: leaving it out would pair later rankings with the wrong lines."""
    place = ""
    for document in unpack(name, stream, WHOLE_BYTES):
        if isinstance(document, Unreadable):
            raise Refusal(f"{document.name}: {document.cause}.")
        try:
            for entry in document.json_values():
                if isinstance(entry, Skipped):
                    raise Refusal(f"{entry.place}: {entry.cause}")
                place, value = entry
                yield _case(place, value)
        except Refusal as refusal:
            raise Refusal(f"{document.name}: {refusal}.") from None
    if not place:
        raise Refusal(f"{name}: it holds no lists of results.")


def rerank_cases(cases: Iterable[Case], method: str, say: Callable[[str], None]) -> Iterator[list[Id]]:
    embedder = load_embedder() if METHODS[method].embeds else None
    if METHODS[method].embeds and not embedder:
        say(WITHOUT_MODEL)
    embed = lru_cache(REMEMBERED_LISTS)(embedder.embed) if embedder else None
    for query, ids, results, marks in cases:
        vectors = embed(tuple(results.texts), query) if embed and (marks.relevant or marks.irrelevant) else None
        yield [ids[position] for position in rerank(results, marks, method, vectors)]


def _case(place: str, value: Any) -> Case:
    case = _object(value, place)
    if not isinstance(found := case.get("results"), list):
        raise Refusal(f"{place}: “results” must be a list, in square brackets")
    if len(found) > MAX_RESULTS:
        raise Refusal(f"{place}: it has {len(found):,} results, and the limit is {MAX_RESULTS:,}")
    if not case.keys() & {"relevant", "irrelevant"}:
        raise Refusal(f"{place}: it has neither “relevant” nor “irrelevant”; write [] for no marks")

    ids, results = [], []
    positions: dict[str, int] = {}
    for position, item in enumerate(found):
        where = f"{place}, result {position + 1}"
        result = _object(item, where)
        if (first := positions.setdefault(_name(result.get("id"), where), position)) != position:
            raise Refusal(f"{where}: its id is also that of result {first + 1}")
        if not result.keys() & {"title", *SNIPPET_KEYS}:
            raise Refusal(f"{where}: it has neither “title” nor “snippet”")
        snippet = next((result[key] for key in SNIPPET_KEYS if result.get(key)), None)
        ids.append(result["id"])
        results.append(Result(_text(result.get("title"), where), _text(snippet, where)))

    relevant, irrelevant = (
        _marked(case.get(key), positions, f"{place}, “{key}”") for key in ("relevant", "irrelevant")
    )
    if both := relevant & irrelevant:
        raise Refusal(f"{place}: “{ids[min(both)]}” is marked both relevant and irrelevant")
    return Case(_text(case.get("query"), place), ids, ResultList(results), Marks.from_the_top(relevant, irrelevant))


def _object(value: Any, place: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Refusal(f"{place}: it must be a JSON object, in braces")
    return {squeeze(key).lower(): member for key, member in value.items()}


def _name(identifier: Any, place: str) -> str:
    """7 and "7" are one id."""
    if isinstance(identifier, bool) or not isinstance(identifier, Id):
        raise Refusal(f"{place}: an id is needed, as text or a number")
    return squeeze(str(identifier))


def _text(value: Any, place: str) -> str:
    if isinstance(value, list | dict):
        raise Refusal(f"{place}: a query, title or snippet must be text")
    return "" if value is None else plain(str(value)[: 2 * MAX_CHARACTERS])


def _marked(marked: Any, positions: dict[str, int], place: str) -> set[int]:
    names = [_name(each, place) for each in (marked if isinstance(marked, list) else [marked]) if each is not None]
    if unknown := [name for name in names if name not in positions]:
        raise Refusal(f"{place}: no result has the id “{unknown[0][:80]}”")
    return {positions[name] for name in names}
