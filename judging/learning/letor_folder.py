"""The learners on a folder of LETOR files, with no database."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from expertise.errors import Refusal
from expertise.readers.text import decode
from judging.reporting.exhibits import Column, Exhibit, Findings, Section, columns
from recommenders.learners import LEARNERS, Unavailable, Unlearnable, train
from recommenders.learning.letor import Letor, read_letor

FILES = ("train.txt", "vali.txt", "test.txt")
MEASURES = ("MAP", "nDCG@10", "P@10")
MAX_BYTES = 2**30


def compare_on_folder(folder: Path, scores_folder: Path | None, say: Callable[[str], None]) -> Findings:
    """The test file is only ever scored: every choice is made on the other two."""
    training, validation, test = _read_folder(folder)
    if scores_folder:
        scores_folder.mkdir(parents=True, exist_ok=True)
    figures, absent = {}, []
    for learner, label in LEARNERS.items():
        say(f"Training {label}…")
        try:
            scores = train(learner, training.lists, validation.lists).score(test.lists.features)
        except Unavailable as error:
            absent.append(str(error))
            continue
        except Unlearnable as error:
            raise Refusal(f"{folder / FILES[0]}: {error}") from None
        figures[learner] = {m: float(each.mean()) for m, each in test.lists.evaluate(scores, MEASURES).items()}
        if scores_folder:
            (scores_folder / f"{learner}.txt").write_text("".join(f"{s!r}\n" for s in scores[test.lines].tolist()))
    queries = len(test.lists.queries)
    table = Exhibit(
        "learners",
        "Test figures",
        "The gain is the label, a label of 1 or more is relevant, and tied rows keep the file's order.",
        [Column("Learner"), *columns("score", MEASURES)],
        [[LEARNERS[learner], *each.values()] for learner, each in figures.items()],
    )
    summary = f"Means over all {queries:,} queries of {FILES[2]}, those with nothing relevant included."
    return Findings(
        [Section("learners", "Learners", summary, [table])], absent, {"queries": queries, "learners": figures}
    )


def _read_folder(folder: Path) -> list[Letor]:
    """The three files, with the same number of features in each."""
    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder. Name one that holds {', '.join(FILES)}.")
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise Refusal(f"{folder} lacks {', '.join(missing)}.")
    files = [_read(folder / name) for name in FILES]
    width = max(lists.features.shape[1] for lists, _ in files)
    return [
        Letor(replace(lists, features=np.pad(lists.features, [(0, 0), (0, width - lists.features.shape[1])])), lines)
        for lists, lines in files
    ]


def _read(path: Path) -> Letor:
    if path.stat().st_size > MAX_BYTES:
        raise Refusal(f"{path} is larger than {MAX_BYTES >> 20:,} MB.")
    try:
        return read_letor(decode(path.read_bytes()))
    except ValueError as error:
        raise Refusal(f"{path}: {error}.") from None
