"""Mining the part-of-speech patterns of malformed tags from judgments (thesis, section 3.2)."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

MIN_SUPPORT = 15
MIN_CONFIDENCE = 0.9
EXAMPLES = 5


class MinedPattern(NamedTuple):
    pattern: str
    support: int
    """Judgments that call a tag with this pattern malformed."""
    judged: int
    examples: list[str]
    """Its malformed tags, commonest first."""
    exceptions: list[str]
    """Its tags that were judged well formed, which a filter would drop too."""

    @property
    def confidence(self) -> float:
        return self.support / self.judged


def mine_patterns(
    judgments: Iterable[tuple[str, str, bool]], support: int = MIN_SUPPORT, confidence: float = MIN_CONFIDENCE
) -> list[MinedPattern]:
    """The rules "this pattern, so malformed" that hold over `(pattern, tag, malformed)`, best supported first."""
    tags: dict[str, tuple[Counter[str], Counter[str]]] = defaultdict(lambda: (Counter(), Counter()))
    for pattern, tag, malformed in judgments:
        if pattern:
            tags[pattern][malformed][tag] += 1
    found = (
        MinedPattern(pattern, bad.total(), bad.total() + good.total(), _commonest(bad), _commonest(good))
        for pattern, (good, bad) in tags.items()
        if bad.total() >= support
    )
    return sorted((each for each in found if each.confidence >= confidence), key=lambda p: (-p.support, p.pattern))


def _commonest(tags: Counter[str]) -> list[str]:
    return sorted(tags, key=lambda tag: (-tags[tag], tag))[:EXAMPLES]
