"""Taking someone who withdrew out of stored results. Their rows in the index go with their own."""

from expertise.models.records import Publication, Researcher
from expertise.models.studies import Study
from search.models import Experiment, Listing, Source


def erase_from_results(study: Study) -> None:
    for source, model in ((Source.RESEARCHERS, Researcher), (Source.PUBLICATIONS, Publication)):
        stored = [
            row
            for kind in (Listing, Experiment)
            for row in kind.objects.filter(study=study, source=source).only("results").select_for_update()
        ]
        named = {entry["id"] for row in stored for entry in row.results}
        gone = named - set(model.objects.filter(id__in=named).values_list("id", flat=True))
        for row in stored:
            if any(entry["id"] in gone for entry in row.results):
                _erase(row, gone)


def _erase(row: Listing | Experiment, gone: set[int]) -> None:
    if isinstance(row, Listing):
        # Its query may be their name. Searching again makes a new one.
        row.delete()
        return
    row.results = [entry for entry in row.results if entry["id"] not in gone]
    keys = {entry["key"] for entry in row.results}
    row.marks = {key: mark for key, mark in row.marks.items() if key in keys}
    row.labels = {key: label for key, label in row.labels.items() if key in keys}
    row.vectors, row.rankings = None, {}
    if row.results:
        row.save(update_fields=["results", "marks", "labels", "vectors", "rankings", "updated_at"])
    else:
        row.delete()
