"""Made-up studies of any size, shaped like the thesis's.

    python -m benchmarks.synthetic OUT.jsonl.gz --researchers 5355

Words follow Zipf's law with an endless tail, so the vocabulary keeps growing with the text, as real text's does.
Phrases recur within a topic, and co-authors share papers.
"""

import argparse
import gzip
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import orjson

THESIS_RESEARCHERS, PAIRS_EACH = 5355, 211_000 / 5355
AREAS = ["Agriculture", "Biology", "Engineering", "Exact sciences", "Health", "Humanities", "Languages", "Society"]
SYLLABLES = [start + end for start in [*"bcdfglmnprstv", "pr", "tr", "st"] for end in [*"aeiou", "or", "en"]]
NOUN_ENDS = ["tion", "ment", "ity", "ism", "er", "ence", "ure", "ogy"]
ADJECTIVE_ENDS = ["al", "ic", "ive", "ous"]
TITLES = ["{} of {} in {}", "A {} for {} with {}", "{} and {}: the case of {}", "On the {} of {}", "Towards {} for {}"]
SENTENCES = [
    "We propose a {} for the {} of {}, which is based on {}.",
    "The {} of {} is an important problem in {}, and it has been studied with {}.",
    "Our results show that {} improves the {} when {} is compared with {}.",
    "In this paper, {} and {} are used to describe the {}.",
    "However, the {} depends on {} more than on the {} of {}.",
    "This suggests that {} can be applied to {} without any {}.",
]


@cache
def word(rank: int, adjective: bool) -> str:
    ends = ADJECTIVE_ENDS if adjective else NOUN_ENDS
    rest, text = rank + len(SYLLABLES), ends[rank % len(ends)]
    while rest:
        rest, syllable = divmod(rest, len(SYLLABLES))
        text = SYLLABLES[syllable] + text
    return text


def zipf_rank(random: Random, head: int, tail: float) -> int:
    return int(head * (random.paretovariate(tail) - 1))


def new_phrase(random: Random) -> str:
    length = random.choices([1, 2, 3], [35, 50, 15])[0]
    adjective = length > 1 and random.random() < 0.6
    return " ".join(word(zipf_rank(random, 150, 0.9), adjective and place == 0) for place in range(length))


@cache
def topic_phrase(topic: int, rank: int) -> str:
    return new_phrase(Random(f"{topic} {rank}"))


def make_paper(random: Random, topic: int, authors: list[str], number: int) -> dict[str, Any]:
    def topical() -> str:
        return topic_phrase(topic, zipf_rank(random, 12, 1.0))

    own = [topical() for _ in range(5)]

    def fill(pattern: str) -> str:
        draws = (random.random() for _ in range(pattern.count("{}")))
        return pattern.format(
            *(random.choice(own) if d < 0.3 else topical() if d < 0.5 else new_phrase(random) for d in draws)
        )

    return {
        "title": fill(random.choice(TITLES)).capitalize() + f" under {new_phrase(random)}",
        "abstract": " ".join(fill(random.choice(SENTENCES)) for _ in range(random.randint(6, 11))),
        "keywords": list(dict.fromkeys(own[: random.randint(2, 5)])),
        "year": random.randint(1995, 2026),
        "venue": f"Journal of {topic_phrase(topic, random.randrange(4)).title()}",
        "doi": f"10.5555/synthetic.{number}",
        "type": random.choice(["article", "article", "conference"]),
        "authors": authors,
    }


def make_study(researchers: int, seed: int = 0, first: int = 0) -> Iterator[dict[str, Any]]:
    """People come in groups of five who work on one topic and share a fifth of their papers."""
    for start in range(first, first + researchers, 5):
        random = Random(f"{seed} {start}")
        topic = random.randrange(10 + start // 25)
        numbers = range(start, min(start + 5, first + researchers))
        names = [f"{word(random.randrange(500), False).title()} {word(n, True).title()}" for n in numbers]
        shared = [make_paper(random, topic, names, start * 1000 + n) for n in range(16)]
        for number, name in zip(numbers, names, strict=True):
            count = min(900, max(1, round(random.lognormvariate(-0.32, 0.8) * PAIRS_EACH)))
            papers = random.sample(shared, min(len(shared), count // 5))
            papers += [make_paper(random, topic, [name], number * 1000 + 50 + n) for n in range(count - len(papers))]
            yield {
                "id": f"s{number}",
                "name": name,
                "email": f"s{number}@example.org",
                "area": AREAS[topic % len(AREAS)],
                "language": "en",
                "publications": papers,
            }


def write_study(path: Path, researchers: int, seed: int = 0, first: int = 0) -> None:
    with gzip.open(path, "wb", compresslevel=1) as file:
        file.writelines(orjson.dumps(person) + b"\n" for person in make_study(researchers, seed, first))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--researchers", type=int, default=THESIS_RESEARCHERS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    write_study(arguments.output, arguments.researchers, arguments.seed)
