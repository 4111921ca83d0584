"""One chunk's profiles, from ranking to the rows that store them and their pools."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import orjson
from django.utils.module_loading import import_string

from expertise.bulk import copy_rows, reserve_ids
from expertise.models.records import Researcher
from judging.generating.extra import EXTRA_RANKERS
from judging.generating.shown import own_grades
from judging.models.analyses import StoredAnalysis
from judging.models.generations import Generation, Profile, Ranking
from judging.pooling import PoolDraft, store_pools
from recommenders import records
from recommenders.pooling import pool, shuffle
from recommenders.profiling import Profiler
from recommenders.text.analysis import Analysis


@dataclass
class Draft:
    researcher: int
    turn: int  # the researcher's place in the study
    papers: list[list]
    profile: records.Profile
    unpooled: set[str] = field(default_factory=set)

    @property
    def rankings(self) -> dict[str, records.Ranking]:
        return self.profile.rankings

    def add(self, recommender: str, ranking: Iterable[tuple[str, str | None, float]], pooled: bool = True) -> None:
        """Takes each tag's id, text and score, best first. A tag that another ranking has needs no text."""
        self.rankings[recommender] = []
        for tag, text, score in ranking:
            if text is not None:
                self.profile.tags.setdefault(tag, records.Tag(text, "", []))
            self.rankings[recommender].append((tag, float(score)))
        if not pooled:
            self.unpooled.add(recommender)

    def draw_pool(self, generation: Generation, judged: Collection[str]) -> list[str]:
        """A follow-up is there to judge more of the rankings, so it never draws on the reserves below them."""
        reserves = {} if generation.follow_up else self.profile.reserves
        rankings = {
            name: [tag for tag, _ in ranking + reserves.get(name, [])]
            for name, ranking in self.rankings.items()
            if name not in self.unpooled
        }
        return list(pool(rankings, generation.settings["pool_size"], self.turn, generation.settings["depth"], judged))


def draft_profiles(generation: Generation, turns: dict[int, int], profiler: Profiler) -> list[Draft]:
    drafts, checked = [], []
    for stored in StoredAnalysis.objects.filter(researcher__in=list(turns)).order_by("pk"):
        analysis = Analysis.from_bytes(bytes(stored.data), stored.checked)
        drafts.append(Draft(stored.pk, turns[stored.pk], stored.papers, profiler.profile(analysis, stored.pk)))
        if len(analysis.checked) > len(stored.checked):
            checked.append(StoredAnalysis(stored.pk, checked=list(analysis.checked.items())))
    StoredAnalysis.objects.bulk_update(checked, ["checked"])
    for ranker in EXTRA_RANKERS:
        import_string(ranker)(generation, drafts)
    return drafts


def store_drafts(generation: Generation, drafts: list[Draft]) -> None:
    researchers = Researcher.objects.filter(id__in=[draft.researcher for draft in drafts])
    keys = dict(researchers.values_list("id", "key"))
    published = set(researchers.filter(authorships__isnull=False).distinct().values_list("id", flat=True))
    judged = own_grades(list(keys)) if generation.follow_up else {}
    profiles, rankings, pools = [], [], []
    for number, draft in zip(reserve_ids(Profile, len(drafts)), drafts, strict=True):
        pooled = draft.draw_pool(generation, judged.get(draft.researcher, {}))
        reason = _explain(generation, draft, len(pooled), draft.researcher in published)
        documents = [orjson.dumps(d).decode() for d in (draft.papers, _snapshot(draft, pooled), draft.profile.topics)]
        profiles.append((number, generation.id, draft.researcher, reason, *documents, draft.profile.prior))
        rankings += [(number, name, *zip(*tags, strict=True)) for name, tags in draft.rankings.items() if tags]
        order = shuffle(pooled, f"{generation.settings['seed']} {keys[draft.researcher]}")
        pools.append(PoolDraft(draft.researcher, number, [(tag, draft.profile.tags[tag].text) for tag in order]))
    copy_rows(
        Profile, ["id", "generation_id", "researcher_id", "reason", "papers", "tags", "topics", "prior"], profiles
    )
    copy_rows(Ranking, ["profile_id", "recommender", "tags", "scores"], rankings)
    store_pools(pools, follow_up=generation.follow_up)


def _snapshot(draft: Draft, pooled: list[str]) -> dict[str, list]:
    places = {paper[0]: place for place, paper in enumerate(draft.papers)}
    used = {tag for ranking in (*draft.rankings.values(), draft.profile.topics) for tag, _ in ranking}.union(pooled)
    return {
        identifier: [tag.text, tag.pattern, list(map(places.__getitem__, tag.publications))]
        for identifier, tag in draft.profile.tags.items()
        if identifier in used
    }


def _explain(generation: Generation, draft: Draft, pooled: int, published: bool) -> str:
    """Why there is no pool, or a short one."""
    if pooled == generation.settings["pool_size"]:
        return ""
    if not draft.papers and not pooled:
        return "No publication is of the study's types and years." if published else "No publications."
    if generation.follow_up and any(draft.rankings.values()):
        return f"Tags left to judge: {pooled}." if pooled else "Every ranked tag has been judged."
    if not pooled:
        return "The publications give the study's recommenders no well-formed tag."
    return f"Too little text for a full pool: {pooled} of {generation.settings['pool_size']} tags."
