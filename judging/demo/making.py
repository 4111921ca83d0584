from collections.abc import Callable
from pathlib import Path

from expertise.errors import Refusal
from expertise.importing.batch import import_sources
from expertise.models.jobs import Job
from expertise.models.studies import Study
from expertise.readers.files import read_paths
from judging.generating.starting import start_generation
from judging.models.invitations import Invitation
from judging.models.pools import Pool
from judging.pooling import hand_out
from judging.simulating import simulate_judgments

PEOPLE = Path(__file__).with_name("fictional.jsonl")
STUDY = {
    "title": "Expertise at Example University",
    "organiser": "Example University",
    "contact": "research-office@example.org",
    "fictional": True,
}


def make_demo(wait_for: Callable[[Job], object]) -> list[Invitation]:
    """Gives a link in each language. Two thirds of the others get simulated grades. Again, it changes nothing."""
    study, _ = Study.objects.get_or_create(slug="demo", defaults=STUDY)
    if not study.fictional:
        raise Refusal("A real study is called “demo”, so the demonstration was not made. Use another PERITO_HOME.")
    if not study.researchers.exists():
        import_sources(study, read_paths([PEOPLE]))
    if not study.generations.exclude(finished_at=None).exists():
        wait_for(study.jobs.running().filter(kind="generation").first() or start_generation(study))
    real = Pool.objects.of(study).filter(simulated=False).values("researcher")
    free = Invitation.objects.filter(researcher__in=real, revoked=False).select_related("researcher")
    chosen = list(free.order_by("researcher__language", "researcher__key").distinct("researcher__language"))
    new = not Pool.objects.of(study).exclude(frozen_at=None).exists()
    hand_out(Invitation.objects.filter(id__in=[invitation.id for invitation in chosen]))
    if new:
        simulate_judgments(study, share=2 / 3)
    return chosen
