"""A study's word profiles, which each process keeps in memory until the index changes."""

from functools import lru_cache

from django.db.models import Count, Max

from expertise.models.studies import Study
from recommenders.word_profiles import WordProfiles
from search.models import WordProfile


def word_profiles(study: Study) -> WordProfiles:
    # A row is never updated, only deleted or replaced by one with a higher id.
    state = WordProfile.objects.filter(study=study).aggregate(count=Count("id"), newest=Max("id"))
    return _load(study.id, *state.values())


@lru_cache(maxsize=2)
def _load(study_id: int, *_state: int) -> WordProfiles:
    rows = sorted(WordProfile.objects.filter(study=study_id).values_list("researcher", "words"), key=lambda r: r[0])
    return WordProfiles([researcher for researcher, _ in rows], [bytes(words) for _, words in rows])
