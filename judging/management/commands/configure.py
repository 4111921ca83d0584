from argparse import ArgumentParser
from typing import Any

from django import forms
from django.db import transaction

from expertise.commands import PeritoCommand
from expertise.errors import Refusal
from expertise.models.studies import Study
from expertise.studies import COMMAND_LINE
from judging.configuring import PRESETS, StudySettings, apply_preset

ANSWERS = {"yes": True, "true": True, "no": False, "false": False}


class Command(PeritoCommand):
    help = "Changes a study's settings, and prints them all. Lists are separated by commas; switches are yes or no."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="STUDY")
        parser.add_argument("changes", metavar="NAME=VALUE", nargs="*")
        parser.add_argument("--preset", choices=list(PRESETS), help="applied before the changes")

    def handle(self, slug: str, changes: list[str], preset: str | None, **options: Any) -> None:
        study = self.open_study(slug)
        with transaction.atomic():
            if preset:
                apply_preset(study, preset, COMMAND_LINE)
            form = StudySettings(study, self.values(study) | dict(self.parse(study, change) for change in changes))
            if not form.is_valid():
                name, errors = next(iter(form.errors.items()))
                raise Refusal(f"{name}: {errors[0]}".removeprefix("__all__: "))
            form.apply(COMMAND_LINE)
        for name, value in self.values(form.instance).items():
            if isinstance(value, bool):
                value = "yes" if value else "no"
            self.stdout.write(
                f"{name}={','.join(value) if isinstance(value, list) else '' if value is None else value}"
            )

    def values(self, study: Study) -> dict[str, Any]:
        return {field.name: field.initial for field in StudySettings(study)}

    def parse(self, study: Study, change: str) -> tuple[str, Any]:
        name, equals, value = change.partition("=")
        fields = StudySettings(study).fields
        if not equals or name not in fields:
            raise Refusal(f"“{change}” is not NAME=VALUE with one of these names: {', '.join(fields)}.")
        if isinstance(fields[name], forms.BooleanField):
            if value.lower() not in ANSWERS:
                raise Refusal(f"{name} must be yes or no.")
            return name, ANSWERS[value.lower()]
        is_list = isinstance(fields[name], forms.MultipleChoiceField)
        return name, [item.strip() for item in value.split(",")] if is_list else value
