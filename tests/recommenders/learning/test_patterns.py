from recommenders.learning.patterns import mine_patterns


def judge(pattern, malformed, well_formed):
    return [(pattern, f"bad {n % 2}", True) for n in range(malformed)] + [(pattern, "fine", False)] * well_formed


def test_a_pattern_needs_support_15_and_confidence_90():
    judgments = judge("A", 15, 0) + judge("B", 14, 0) + judge("C", 18, 2) + judge("D", 17, 2) + judge("", 50, 0)
    found = mine_patterns(judgments)
    assert found == [("C", 18, 20, ["bad 0", "bad 1"], ["fine"]), ("A", 15, 15, ["bad 0", "bad 1"], [])]
    assert found[0].confidence == 0.9
