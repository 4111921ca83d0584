import os
from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command
from django.db import connection
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from expertise.accounts import sign_in_advice
from expertise.commands import PeritoCommand
from expertise.models.installation import Installation
from perito.runtime.address import add_address_arguments, local_url, require_free
from perito.runtime.children import die_with_parent


class Command(PeritoCommand):
    help = "Runs the web server alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)

    def handle(self, host: str, port: int, **options: Any) -> None:
        supervised = die_with_parent()
        require_free(host, port)
        self.open_database()
        Installation.objects.filter(id=Installation.get().id).update(address=local_url(host, port))
        if not supervised:
            self.say(sign_in_advice())
        connection.close()
        call_command("collectstatic", interactive=False, verbosity=0)
        Granian(
            "perito.wsgi:application",
            address=host,
            port=port,
            interface=Interfaces.WSGI,
            workers=max(2, min(os.cpu_count() or 1, 4)),
            blocking_threads=4,
            websockets=False,
            respawn_failed_workers=True,
            respawn_interval=0.5,
            workers_kill_timeout=5,
            log_level=LogLevels.error,
        ).serve()
