from collections import defaultdict
from collections.abc import Iterator

import orjson
from django.db.models import TextField
from django.db.models.expressions import RawSQL

from expertise.errors import Refusal
from judging.exports.selection import Selection
from judging.exports.trec import require_recommender
from judging.models.generations import Generation, Ranking

BATCH = 200
_TEXTS = RawSQL("(SELECT json_object_agg(key, value -> 0) FROM jsonb_each(tags))::text", [], TextField())


def profiles(selection: Selection) -> Iterator[str]:
    """The newest generation. A recommender that had no tags for someone gets an empty list."""
    generation = Generation.objects.filter(study=selection.study).newest()
    if generation is None:
        raise Refusal(f"“{selection.study.slug}” has no profiles yet. Run `generate` first.")
    if selection.recommender:
        require_recommender(selection)
    chosen = generation.profiles.filter(researcher__in=selection.researchers)
    people = list(chosen.order_by("researcher__key").values_list("id", "researcher__key"))
    for start in range(0, len(people), BATCH):
        keys = dict(people[start : start + BATCH])
        ranked: dict[int, dict[str, list[str]]] = defaultdict(dict)
        rankings = Ranking.objects.filter(profile__in=list(keys)).order_by("recommender")
        for profile, name, tags in rankings.values_list("profile", "recommender", "tags"):
            ranked[profile][name] = tags
        spellings = dict(generation.profiles.filter(id__in=list(keys)).values_list("id", _TEXTS))
        for profile, key in keys.items():
            texts = orjson.loads(spellings.get(profile) or "{}")
            everyone = dict.fromkeys(generation.settings.get("recommenders", ()), ()) | ranked[profile]
            yield "".join(
                orjson.dumps({"researcher": key, "recommender": name, "tags": [texts[tag] for tag in tags]}).decode()
                + "\n"
                for name, tags in everyone.items()
                if selection.recommender in ("", name)
            )
