from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from expertise.models.studies import Study
from judging.models.findings import TrainedModel
from recommenders.learners import LEARNERS

POOL_LABEL = "Also give its tags to new pools"
POOL_HELP = "Otherwise it is only scored, and its tags that nobody judged count as not relevant."


class UploadForm(forms.Form):
    file = forms.FileField(label="Rankings", help_text="JSON Lines in the format of the profiles export.")
    name = forms.CharField(required=False, label="Name (optional)", help_text="In place of the one in the file.")
    pooled = forms.BooleanField(required=False, label=POOL_LABEL, help_text=POOL_HELP)
    saw_grades = forms.BooleanField(
        required=False,
        label="It was trained or tuned on this study's grades",
        help_text="It will then be scored only on those who have not graded anything yet.",
    )


class ModelForm(forms.Form):
    model = forms.ChoiceField(label="Trained model", help_text="From this study or another that you run.")
    pooled = forms.BooleanField(required=False, label=POOL_LABEL, help_text=POOL_HELP)

    def __init__(self, data: QueryDict | None, study: Study, studies: QuerySet[Study]) -> None:
        super().__init__(data, prefix="learned")
        trained = TrainedModel.objects.filter(experiment__study__in=studies).order_by("experiment__study__slug", "id")
        rows = sorted(trained.values_list("experiment__study__slug", "learner"), key=lambda row: row[0] != study.slug)
        self.choices = [(f"{slug} {learner}", f"{LEARNERS[learner]}, trained on {slug}") for slug, learner in rows]
        self.fields["model"].choices = self.choices  # type: ignore[attr-defined]


class PatternsForm(forms.Form):
    patterns = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple, error_messages={"required": "Choose at least one pattern."}
    )
    study = forms.ModelChoiceField(
        Study.objects.none(), empty_label=None, to_field_name="slug", label="Drop them from the later generations of"
    )

    def __init__(self, data: QueryDict | None, mined: list[str], study: Study, studies: QuerySet[Study]) -> None:
        super().__init__(data, initial={"patterns": mined, "study": study.slug})
        self.fields["patterns"].choices = [(each, each) for each in mined]  # type: ignore[attr-defined]
        self.fields["study"].queryset = studies.order_by("slug")  # type: ignore[attr-defined]
