import math

import pytest

from recommenders.word_profiles import ENTRY, WORDS, WordProfiles, pack_profile


def profiles(*headings):
    return WordProfiles(range(len(headings)), [pack_profile([(set(words.split()), set())]) for words in headings])


def test_cosines_weigh_a_word_by_its_rarity():
    shared, own = math.log(5 / 2), math.log(5 / 1)
    cosines = profiles("soil rain", "soil wind", "code").like_researcher(0)
    assert cosines.tolist() == pytest.approx([0, shared**2 / (shared**2 + own**2), 0])


def test_words_find_those_who_use_them():
    assert profiles("soil", "code").like_words({"code": 2, "unknown": 1}).tolist() == pytest.approx([0, 2])


def test_an_unknown_researcher_is_like_nobody():
    assert profiles("soil").like_researcher(7).tolist() == [0]
    assert profiles().like_researcher(7).tolist() == []


def test_a_profile_keeps_the_most_used_words_and_no_numbers():
    filler = {f"word{n}" for n in range(2 * WORDS)}
    packed = pack_profile([({"soil", "2020"}, filler)])
    assert len(packed) == WORDS * ENTRY.itemsize
    kept = WordProfiles([0], [packed])
    assert (kept.like_words({"soil": 1})[0] > 0, kept.like_words({"2020": 1})[0]) == (True, 0)
