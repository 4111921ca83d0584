import os

import pytest

from recommenders.pipelines import find_pipeline
from tests.bibliographies import profile_of


@pytest.mark.skipif(not find_pipeline("en") and not os.environ.get("CI"), reason="en_core_web_sm is not installed")
def test_a_trained_pipeline_drops_an_adjective_that_the_rules_take_for_a_noun():
    titles = ["A compact antenna for radios", "Design of a compact filter"]
    by_rules, checked = (set(profile_of(*titles, pipelines=each).texts("tf-title")) for each in ([], ["en"]))
    assert "compact" in by_rules - checked
    assert {"compact antenna", "compact filter", "radios"} <= checked
