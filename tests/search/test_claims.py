from django.utils import timezone

from judging.models.generations import Generation, Profile
from judging.models.invitations import Invitation
from judging.models.pools import Judgment, Pool, PooledTag
from judging.pooling import PoolDraft, store_pools
from recommenders.normal_form import tag_id
from search.claims import Claims, suggest_tags
from search.index.sweeping import update_index
from tests.search.faculty import add_researcher


def counts(study, public=False):
    update_index(study)
    return [count[1:] for count in Claims(study.id, public=public).counts()]


def test_tags_are_counted_once_a_person_in_their_commonest_spelling(study):
    add_researcher(study, "Ana Reis", grades={"Bees": 4, "ants": 2})
    add_researcher(study, "Bia Melo", tags=["bee", "wasps"])
    add_researcher(study, "Eva Dias", grades={"bee": 3})
    Invitation.objects.filter(researcher__name="Ana Reis").update(missing_tags=["bees", "ants", "moths", "Moths"])
    assert counts(study) == [("bee", 3), ("Moths", 1), ("wasps", 1)]
    assert counts(study, public=True) == [("Bees", 2), ("Moths", 1)]


def test_of_two_rounds_the_later_grade_stands(study):
    ana = add_researcher(study, "Ana Reis", grades={"bees": 4, "ants": 4})
    Pool.objects.update(finished_at=(now := timezone.now()))
    generation = Generation.objects.create(study=study, follow_up=True, finished_at=now)
    profile = Profile.objects.create(generation=generation, researcher=ana)
    store_pools([PoolDraft(ana.id, profile.id, [(tag_id(text), text) for text in ("bees", "ants")])], follow_up=True)
    again = PooledTag.objects.get(pool__round=2, text="ants")
    Judgment.objects.create(pooled_tag=again, grade=2, seq=2, created_at=now, updated_at=now)
    assert counts(study) == counts(study, public=True) == [("bees", 1)]


def test_suggestions_complete_the_last_word(study):
    add_researcher(study, "Ana Reis", tags=["soil analysis", "análise de solos", "analogy"], grades={"analysts": 2})
    update_index(study)
    claims = Claims(study.id)
    assert suggest_tags(claims, "Analy") == ["analogy", "análise de solos", "soil analysis"]
    assert suggest_tags(claims, "soil an") == ["soil analysis"]
    assert suggest_tags(claims, "so") == []
