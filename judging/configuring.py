"""A study's settings, for the page and the command alike."""

from typing import Any

from django import forms
from django.conf import settings
from django.db import transaction

from expertise.models.records import PublicationType
from expertise.models.studies import Study
from expertise.studies import log_event
from judging.models.mail import Campaign
from recommenders.names import BUILT_IN, THESIS

_USUAL = {"pool_size": 60, "depth": 50, "first_year": None, "last_year": None}
PRESETS: dict[str, dict[str, Any]] = {
    "default": {**_USUAL, "recommenders": [], "publication_types": [], "show_evidence": True},
    "thesis": {**_USUAL, "recommenders": list(THESIS), "publication_types": ["article"], "show_evidence": False},
}
SECTIONS = {
    "What researchers see": [
        "title",
        "organiser",
        "contact",
        "purpose",
        "language",
        "show_evidence",
        "public_directory",
    ],
    "Closing date and reminders": ["closes_on", "reminder_gap_days", "max_reminders"],
    "How tags are generated": [
        *("pool_size", "depth", "recommenders", "publication_types", "first_year", "last_year", "seed")
    ],
}
_REMINDERS = ("reminder_gap_days", "max_reminders")


class StudySettings(forms.ModelForm[Study]):
    language = forms.ChoiceField(choices=settings.LANGUAGES, help_text="For those whose own language is not known.")
    closes_on = forms.DateField(
        label="Last day for ratings",
        help_text="It lasts until the day has ended everywhere. Leave it empty to stay open.",
        required=False,
        input_formats=["%Y-%m-%d"],
        error_messages={"invalid": "Write the date as year-month-day, such as 2027-03-31."},
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
    )
    reminder_gap_days = forms.IntegerField(
        label="Fewest days between two mails to one person", min_value=1, max_value=365
    )
    max_reminders = forms.IntegerField(label="Most reminders to one person", min_value=0, max_value=10)
    recommenders = forms.MultipleChoiceField(
        choices=[(name, name) for name in BUILT_IN], widget=forms.CheckboxSelectMultiple
    )
    publication_types = forms.MultipleChoiceField(
        choices=PublicationType.choices,
        widget=forms.CheckboxSelectMultiple,
        help_text="A paper whose type or year is unknown always counts.",
    )

    class Meta:
        model = Study
        fields = [name for names in SECTIONS.values() for name in names if name not in _REMINDERS]
        labels = {
            "organiser": "Who runs the study",
            "contact": "Address for questions",
            "purpose": "Why you ask",
            "show_evidence": "Let researchers see the papers behind a tag",
            "public_directory": "Publish a directory of those who choose to be listed",
            "pool_size": "Tags in each pool",
            "depth": "Tags in each ranking",
        }
        help_texts = {
            "organiser": "Such as “the Research Office of Example University”. It also signs the mail.",
            "purpose": "Shown as you write it, to every language. Leave it empty for a general sentence, translated.",
            "show_evidence": "It may sway a grade, so each look is recorded.",
            "public_directory": "Turn it on before you invite: researchers are asked only while it is on.",
            "seed": "Fixes the order of each pool and the draw of a pilot.",
        }
        widgets = {"purpose": forms.Textarea({"rows": 3})}

    def __init__(self, study: Study, data: Any = None) -> None:
        self.campaign = Campaign.of(study)
        initial = {name: getattr(self.campaign, name) for name in _REMINDERS} | {
            "recommenders": study.recommenders or list(BUILT_IN),
            "publication_types": study.publication_types or PublicationType.values,
        }
        # The form writes into its instance even when it is invalid.
        super().__init__(data, instance=Study.objects.get(id=study.id), initial=initial)

    def clean_recommenders(self) -> list[str]:
        return _unless_all(self.cleaned_data["recommenders"], BUILT_IN)

    def clean_publication_types(self) -> list[str]:
        return _unless_all(self.cleaned_data["publication_types"], PublicationType.values)

    def sections(self) -> dict[str, list[forms.BoundField]]:
        return {heading: [self[name] for name in names] for heading, names in SECTIONS.items()}

    @transaction.atomic
    def apply(self, by: object) -> None:
        self.instance.save(update_fields=self.Meta.fields)
        Campaign.objects.filter(id=self.campaign.id).update(**{name: self.cleaned_data[name] for name in _REMINDERS})
        if self.changed_data:
            log_event(self.instance, by, f"changed the settings: {', '.join(self.changed_data)}")


def apply_preset(study: Study, name: str, by: object) -> None:
    Study.objects.filter(id=study.id).update(**PRESETS[name])
    study.refresh_from_db()
    log_event(study, by, f"applied the {name} preset")


def _unless_all(chosen: list[str], choices: Any) -> list[str]:
    """All is stored as an empty list, so that it also means whatever a later release adds."""
    return [] if set(chosen) == set(choices) else [name for name in choices if name in chosen]
