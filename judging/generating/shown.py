"""The profile as people see it: the model's topics, overruled by the researcher's own grades.

Nothing here is stored, so a researcher's grades never reach their own runs, features or scores.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from judging.models.generations import Profile
from judging.models.pools import GAINS, Judgment, Pool
from recommenders.periods import Span, Topic, topics_in


class Graded(NamedTuple):
    text: str
    grade: int


class ShownTag(NamedTuple):
    id: str
    text: str
    grade: int | None
    topic: Topic


def own_grades(researchers: Collection[int]) -> dict[int, dict[str, Graded]]:
    """For each researcher, their latest grade of each tag, by its id."""
    judgments = Judgment.objects.of(Pool.objects.filter(researcher__in=researchers)).order_by("seq", "pk")
    grades: dict[int, dict[str, Graded]] = defaultdict(dict)
    columns = ("pooled_tag__pool__researcher", "pooled_tag__tag", "pooled_tag__text", "grade")
    for researcher, tag, text, grade in judgments.values_list(*columns):
        grades[researcher][tag] = Graded(text, grade)
    return grades


def shown_tags(profile: Profile, grades: Mapping[str, Graded], span: Span | None = None) -> list[ShownTag]:
    """Highly relevant tags, then partly relevant ones, then those not graded. The researcher's rejects are left out."""
    weights = {tag: 0.0 for tag, graded in grades.items() if GAINS[graded.grade]} | dict(profile.topics)
    topics = []
    for tag, weight in weights.items():
        text, _, papers = profile.tags.get(tag, ("", "", []))
        if tag not in grades or GAINS[grades[tag].grade]:
            years = [profile.papers[paper][2] for paper in papers]
            topics.append(Topic(tag, grades[tag].text if tag in grades else text, weight, years))
    topics = topics_in(span, topics) if span else sorted(topics, key=lambda t: (-t.weight, -len(t.years), t.text))
    shown = [ShownTag(t.id, t.text, grades[t.id].grade if t.id in grades else None, t) for t in topics]
    return sorted(shown, key=lambda tag: -(tag.grade or 0))
