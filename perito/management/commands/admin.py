from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from expertise.accounts import find_or_create_admin, password_link
from expertise.commands import PeritoCommand
from expertise.studies import find_study


class Command(PeritoCommand):
    help = "Prints a one-time link that sets an admin's password, and makes the admin if need be."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", default="admin", help="the name they sign in with; default: admin")
        parser.add_argument("--study", help="also let them run this study")

    def handle(self, name: str, study: str | None, **options: Any) -> None:
        self.open_database()
        studies = [find_study(study)] if study else []
        admin, _ = find_or_create_admin(name, operator=not User.objects.exists())
        admin.studies.add(*studies)
        self.stdout.write(password_link(admin))
