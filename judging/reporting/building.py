"""Putting the report together."""

from collections import Counter
from collections.abc import Iterator

from expertise.models.studies import Study
from judging.collection import snapshot
from judging.learning.training import count_respondents
from judging.reporting.analysis import Analysis
from judging.reporting.exhibits import Column, Exhibit, Findings, Section, columns, listing
from judging.reporting.population import describe_collection
from judging.reporting.quality import measure_completeness, measure_effectiveness, measure_robustness
from judging.reporting.trust import measure_trust
from recommenders.learning.patterns import MIN_CONFIDENCE, MIN_SUPPORT, MinedPattern, mine_patterns
from recommenders.metrics.significance import estimate


@snapshot()
def build_report(study: Study) -> Findings:
    analysis = Analysis(study)
    respondents = len(analysis.grades)
    findings = Findings([describe_collection(analysis)], [*_who_is_left_out(analysis), *_differing_settings(analysis)])
    mined = mine_patterns(analysis.papers.patterns)
    winner = None
    if analysis.runs:
        effectiveness, winner = measure_effectiveness(analysis)
        findings.sections += [
            effectiveness,
            measure_completeness(analysis),
            measure_robustness(analysis),
            measure_trust(analysis),
        ]
    if respondents:
        findings.sections.append(_malformed_patterns(mined))
    findings.figures = {
        "study": study.slug,
        "respondents": respondents,
        "judgments": sum(map(len, analysis.grades.values())),
        "winner": winner,
        "recommenders": {name: _means(analysis, name) for name in analysis.runs},
        "patterns": [each.pattern for each in mined],
    }
    findings.mark_simulated(analysis.collection.simulated, respondents)
    return findings


def _means(analysis: Analysis, recommender: str) -> dict[str, float | None]:
    found = {measure: estimate(values[recommender]) for measure, values in analysis.scores.items()}
    return {"n": found["nDCG@10"].n, **{measure: each.mean for measure, each in found.items()}}


def _malformed_patterns(mined: list[MinedPattern]) -> Section:
    summary = (
        f"Part-of-speech patterns whose tags were called malformed at least {MIN_SUPPORT} times and in at least "
        f"{MIN_CONFIDENCE:.0%} of their judgments: {len(mined) or 'none yet'}."
    )
    exhibit = Exhibit(
        "patterns",
        "Patterns of malformed tags",
        "Exceptions are tags that were judged well formed, which a filter would drop too.",
        [
            *(Column("Pattern"), Column("Support", "count"), Column("Confidence", "percent")),
            *columns("text", ["Examples", "Exceptions"]),
        ],
        [[p.pattern, p.support, p.confidence, "; ".join(p.examples), "; ".join(p.exceptions)] for p in mined],
    )
    return Section("patterns", "Malformed tags", summary, [exhibit] if mined else [])


def _who_is_left_out(analysis: Analysis) -> Iterator[str]:
    if not analysis.grades:
        yield "Nobody has finished with a grade yet, so there is nothing to evaluate."
    if blank := count_respondents(analysis.study) - len(analysis.grades):
        yield f"Left out, as trec_eval would leave them: {blank:,} who pressed finish with nothing rated."
    for name, added in analysis.added.items():
        if trained := len(analysis.trainers[name] & analysis.grades.keys()):
            yield f"{name} ({added.origin}) is not scored on the respondents whose grades made it: {trained:,}."
    for name in analysis.uploaded:
        if missing := len(analysis.grades.keys() - analysis.runs[name].keys() - analysis.trainers[name]):
            yield f"{name} has no ranking for {missing:,} of the respondents, and scores 0 on them."


def _differing_settings(analysis: Analysis) -> Iterator[str]:
    used = Counter(pool.generation for pool in analysis.collection.finished if pool.round == 1)
    settings = [analysis.collection.generations[generation].settings for generation in used]
    names = sorted({name for each in settings for name in each})
    if differing := [name for name in names if any(each.get(name) != settings[0].get(name) for each in settings)]:
        sizes = listing([f"{count:,}" for _, count in sorted(used.items())])
        words = listing([name.replace("_", " ").replace("added", "added recommenders") for name in differing])
        yield (
            f"Respondents' pools come from {len(used)} generations, with {sizes} respondents, whose settings differ "
            f"in: {words}. Each respondent is scored on the rankings that their own pool kept."
        )
