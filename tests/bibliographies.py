"""Small bibliographies, written for the recommenders' tests."""

from itertools import count
from random import Random

from recommenders.profiling import Settings, build_profiles
from recommenders.records import Bibliography, Publication

_IDS = count(1)
FIELDS = {
    "soil science": ["soil erosion", "cover crops", "nitrogen fixation", "root growth", "water retention"],
    "marine ecology": ["coral reefs", "fish larvae", "ocean warming", "kelp forests", "food webs"],
    "medieval history": ["monastic orders", "land tenure", "trade routes", "royal charters", "parish records"],
}
PLACES = ["dry regions", "small islands", "northern valleys", "river basins", "coastal towns", "border areas"]


def paper(title="", **fields):
    return Publication(next(_IDS), title, **fields)


def bibliography(*papers, language=""):
    return Bibliography([paper(each) if isinstance(each, str) else each for each in papers], language)


def profile_of(*papers, language="", **settings):
    settings = Settings(**{"pipelines": ()} | settings)
    return build_profiles({"me": bibliography(*papers, language=language)}, settings)["me"]


def scores(profile, recommender):
    return [(profile.tags[tag].text, score) for tag, score in profile.rankings[recommender]]


def career(number, papers=12):
    """Records in the import format. The field is the number's, and the topics drift over the years."""
    random, (field, topics) = Random(number), list(FIELDS.items())[number % len(FIELDS)]
    for at in range(papers):
        main, other = topics[at * 2 // papers], random.choice(topics[2:])
        yield {
            "title": f"{main.capitalize()} and {other} in {random.choice(PLACES)}: survey {number}-{at}",
            "abstract": f"In {field}, the role of {main} is debated. We measure {other} in {random.choice(PLACES)}.",
            "keywords": [main, field],
            "venue": f"Journal of {field.title()}",
            "year": 2001 + at,
        }


def department(size=9):
    return {f"r{number}": bibliography(*(paper(**record) for record in career(number))) for number in range(size)}
