from django.db import transaction

from judging.models.pools import Judgment, Pool, PooledTag
from judging.simulating import simulate_judgments
from tests.judged_studies import add_crowd


def grades():
    rows = Judgment.objects.values_list("pooled_tag__pool__researcher__key", "pooled_tag__tag", "grade")
    return sorted(rows)


def test_a_share_of_the_pools_is_finished_and_marked(study):
    add_crowd(study, 12, graded=False)
    assert simulate_judgments(study, 0.25, 0) == 3
    assert list(Pool.objects.finished().values_list("simulated", flat=True)) == [True] * 3
    assert Judgment.objects.count() == PooledTag.objects.filter(pool__simulated=True).count()
    assert {grade for *_, grade in grades()} == {1, 2, 3, 4}


def test_the_seed_decides_the_grades(study):
    add_crowd(study, 6, graded=False)

    def simulate(seed):
        with transaction.atomic():
            simulate_judgments(study, 0.5, seed)
            found = grades()
            transaction.set_rollback(True)
        return found

    assert simulate(1) == simulate(1) != simulate(2)


def test_a_pool_that_its_owner_has_is_left_alone(study):
    add_crowd(study, 2)
    before = grades()
    assert simulate_judgments(study, 1, 0) == 0
    assert grades() == before
