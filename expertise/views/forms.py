import re
from typing import Any

from django import forms
from django.http import HttpRequest

from expertise.enriching.starting import ENRICHERS, FEWEST_WORKS, PROFILES
from expertise.errors import Refusal

_ID = re.compile(r"[0-9]{1,18}")


def _services_field(services: dict[str, str]) -> forms.Field:
    return forms.MultipleChoiceField(
        label="Services to ask",
        choices=services,
        initial=list(services),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one."},
    )


class UploadForm(forms.Form):
    owner = forms.CharField(
        label="Give the bibliographies to one researcher",
        help_text="An id, e-mail address or name. To add someone new, write: Ana Prado <ana@example.org>",
        max_length=600,
        required=False,
    )
    only_add = forms.BooleanField(label="Only add: take no file for a correction of an earlier one", required=False)


class FetchForm(forms.Form):
    services = _services_field(PROFILES)
    again = forms.BooleanField(label="Also for those whose works were fetched before", required=False)


class RosterForm(forms.Form):
    ror = forms.CharField(
        label="The institution’s ROR id", help_text="Such as 0176yjw32, from ror.org.", max_length=200
    )
    fewest_works = forms.IntegerField(
        label="Fewest works that an author must have", initial=FEWEST_WORKS, min_value=1, max_value=10_000
    )


class EnrichForm(forms.Form):
    services = _services_field(ENRICHERS)


def cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise Refusal(f"{form[name].label}: {errors[0]}")
    return form.cleaned_data


def numbers_posted(request: HttpRequest, prefix: str) -> dict[int, int]:
    """The choices of a list of radio groups, each named by the prefix and a row's id."""
    pairs = ((name.removeprefix(prefix), str(value)) for name, value in request.POST.items() if name.startswith(prefix))
    return {int(id): int(value) for id, value in pairs if _ID.fullmatch(id) and _ID.fullmatch(value)}
