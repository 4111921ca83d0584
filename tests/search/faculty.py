"""Small studies, written straight into the models so that each test states every tag and grade."""

from django.utils import timezone

from expertise.models.records import Authorship, Publication, Researcher
from judging.models.generations import Generation, Profile
from judging.models.invitations import Invitation
from judging.models.pools import Judgment, PooledTag
from judging.pooling import PoolDraft, freeze_pools, store_pools
from recommenders.normal_form import tag_id


def add_researcher(study, name, papers=(), tags=(), grades=None, area="", listed=False):
    """A paper is a title, a Publication, or a dictionary of fields that may include keywords."""
    key = f"k{Researcher.objects.count() + 1:04}-{name.split()[0].lower()}"
    researcher = Researcher.objects.create(study=study, key=key, name=name, area=area, email=f"{key}@example.org")
    for paper in papers:
        fields = {"title": paper} if isinstance(paper, str) else dict(paper) if isinstance(paper, dict) else {}
        keywords = fields.pop("keywords", [])
        publication = Publication.objects.create(study=study, **fields) if fields else paper
        Authorship.objects.create(researcher=researcher, publication=publication, keywords=keywords)
    if tags := list(dict.fromkeys([*tags, *(grades or {})])):
        give_tags(researcher, tags)
        freeze_pools(Invitation.objects.filter(researcher=researcher))
        Invitation.objects.filter(researcher=researcher).update(listed=listed)
    for text, given in (grades or {}).items():
        grade(researcher, text, given)
    return researcher


def give_tags(researcher, tags):
    """A generation of their own, whose ranking is also their pool unless that is frozen."""
    generation = Generation.objects.create(study=researcher.study, finished_at=timezone.now())
    ids = [tag_id(text) for text in tags]
    shown = {tag: [text, "", []] for tag, text in zip(ids, tags, strict=True)}
    profile = Profile.objects.create(
        generation=generation, researcher=researcher, tags=shown, topics=[[tag, 1.0] for tag in ids]
    )
    store_pools([PoolDraft(researcher.id, profile.id, list(zip(ids, tags, strict=True)))])


def grade(researcher, text, given):
    now = timezone.now()
    pooled = PooledTag.objects.get(pool__researcher=researcher, tag=tag_id(text))
    Judgment.objects.update_or_create(
        pooled_tag=pooled, defaults={"grade": given, "seq": 1, "created_at": now, "updated_at": now}
    )


SNAKES = ["venom of wild snakes", "wild snakes and their prey", "snakes shed skin in the wild", "prey and venom glands"]
CODE = [
    "compiler for source code",
    "source code and type checker",
    "compiler of a type checker",
    "code with a compiler",
]


def add_pythons(study):
    """Twenty-four people with one paper each on “python”: snakes and code by turns, the newest first."""
    return [
        add_researcher(
            study,
            f"{('Herpetologist', 'Programmer')[n % 2]} {n:02}",
            [{"title": f"Python: {(SNAKES, CODE)[n % 2][n // 2 % 4]} {n:02}", "year": 2030 - n}],
        )
        for n in range(24)
    ]
