"""Writing the index's rows for a few researchers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from django.db.models import Field
from django.db.models.expressions import RawSQL

from expertise.bulk import copy_rows
from expertise.models.records import Authorship
from judging.models.generations import Profile
from judging.models.pools import PooledTag
from recommenders.terms import terms
from recommenders.word_profiles import pack_profile
from search.index.vectors import plain_tsvector, study_term, tsvector
from search.models import ExpertTag, FullText, Heading, WordProfile

GENERATED_TAGS = 30
# The id and text of each. `|| '{}'` has Postgres unpack a profile's tags once, and not for every look-up.
LEADING_TAGS = RawSQL(
    """ARRAY(SELECT ARRAY[topic ->> 0, texts -> (topic ->> 0) ->> 0]
             FROM (SELECT tags || '{}' AS texts OFFSET 0) unpacked,
                  jsonb_array_elements(topics) WITH ORDINALITY AS ranked (topic, rank)
             WHERE rank <= %s ORDER BY rank)""",
    [GENERATED_TAGS],
    Field(),
)
PAIR_COLUMNS = ["study_id", "researcher_id", "authorship_id", "publication_id", "year", "vector"]
PAPER_FIELDS = [f"publication__{field}" for field in ("id", "year", "title", "title_en", "venue", "abstract")]


def index_publications(study_id: int, researchers: Sequence[int]) -> None:
    headings, full_texts, used = [], [], defaultdict(list)
    pairs = Authorship.objects.filter(researcher__in=researchers).order_by("id")
    for researcher, pair, keywords, publication, year, title, english, venue, abstract in pairs.values_list(
        "researcher", "id", "keywords", *PAPER_FIELDS
    ):
        texts = [(title, "A"), (english, "A"), *((keyword, "B") for keyword in keywords), (venue, "C")]
        fields, body = [(terms(text), weight) for text, weight in texts if text], terms(abstract)
        row = (study_id, researcher, pair, publication, year or 0)
        lexemes, end = tsvector(fields)
        heading = f"{study_term(study_id)} {lexemes}"
        headings.append((*row, heading))
        if body:
            full_texts.append((*row, f"{heading} {tsvector([(body, '')], end)[0]}"))
        used[researcher].append(({word for words, _ in fields for word in words}, set(body)))

    for model in (Heading, FullText, WordProfile):
        model.objects.filter(researcher__in=researchers).delete()
    copy_rows(Heading, PAIR_COLUMNS, headings)
    copy_rows(FullText, PAIR_COLUMNS, full_texts)
    profiles = ((study_id, researcher, pack_profile(theirs)) for researcher, theirs in used.items())
    copy_rows(WordProfile, ["study_id", "researcher_id", "words"], (row for row in profiles if row[2]))


def index_tags(study_id: int, profiles: dict[int, int | None]) -> None:
    """For each researcher, the best tags of the given profile and every tag of their pools."""
    newest = Profile.objects.filter(id__in=[profile for profile in profiles.values() if profile])
    generated = {
        (researcher, tag): (text, rank)
        for researcher, leading in newest.values_list("researcher", LEADING_TAGS)
        for rank, (tag, text) in enumerate(leading)
    }
    pooled = PooledTag.objects.filter(pool__researcher__in=list(profiles))
    rounds = Counter(pooled.values_list("pool__researcher", "tag"))
    rows = [(*pair, *found, None, False) for pair, found in generated.items() if pair not in rounds] + [
        (researcher, tag, text, generated.get((researcher, tag), ("", None))[1], judgment, rounds[researcher, tag] > 1)
        for researcher, tag, text, judgment in pooled.values_list("pool__researcher", "tag", "text", "id")
    ]

    ExpertTag.objects.filter(researcher__in=list(profiles)).delete()
    vector = lru_cache(maxsize=None)(plain_tsvector)
    copy_rows(
        ExpertTag,
        ["study_id", "researcher_id", "tag", "text", "rank", "judgment_id", "repeated", "vector"],
        ((study_id, *row, vector(row[2])) for row in rows),
    )
