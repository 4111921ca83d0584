from django.db import models

from expertise.models.studies import Study


class Coverage(models.Model):
    """Counts over all of a study's text, which are too slow to take for each page.

    A change adds a blank row and updates none, so that it makes nobody wait for a lock.
    """

    study = models.ForeignKey(Study, models.CASCADE, related_name="coverages")
    figures = models.JSONField(null=True)
    thin = models.JSONField(null=True, help_text="[researcher, publications, words] for those with too little text.")
