"""Taking someone who withdrew out of everything that was worked out from their grades."""

from expertise.models.studies import Study
from expertise.studies import log_event
from judging.learning.training import restart_training
from judging.models.findings import Experiment
from judging.models.pools import Pool
from judging.reporting.keeping import discard_report


def forget_findings(study: Study) -> None:
    discard_report(study)
    # First the training and then its results: this waits for one that is just finishing, and then finds what it wrote.
    restart_training(study)
    for key, pools in Experiment.objects.filter(study=study).values_list("id", "pools"):
        if Pool.objects.finished().filter(id__in=pools).count() < len(pools):
            Experiment.objects.filter(id=key).delete()
            log_event(study, "Perito", "discarded the learners' results and models, as grades in them were deleted")
