import fcntl
import socket
import time
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import connection

from expertise.accounts import sign_in_advice
from expertise.commands import PeritoCommand
from expertise.errors import Refusal
from expertise.studies import base_url
from perito.runtime.address import add_address_arguments, require_free
from perito.runtime.children import Child
from perito.runtime.services import revive_postgres


class Command(PeritoCommand):
    help = "Starts the database, workers, scheduler and web server, and keeps them running until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--demo", action="store_true", help="add a fictional study and print a link to judge")

    def handle(self, host: str, port: int, demo: bool, **options: Any) -> None:
        self.claim_home()
        require_free(host, port)
        self.open_database()
        web = self.start("web", "--host", host, "--port", str(port))
        self.wait_until_listening(web, host, port)
        children = [web, self.start("worker"), self.start("scheduler")]
        self.announce(f"Perito is running at {base_url()}/ with its data in {settings.HOME}. Ctrl-C stops it.")
        self.announce(sign_in_advice())
        if demo:
            from judging.demo.making import make_demo  # It brings every file reader, which a plain start can spare.

            for invitation in make_demo(lambda job: self.wait_for(job, own_workers=False)):
                self.announce(f"Judge as {invitation.researcher}, who is fictional:\n  {base_url()}{invitation.path}")
        connection.close()
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(0.3)
                try:
                    revive_postgres()
                except Refusal as refusal:
                    self.say(str(refusal))
                for child in children:
                    child.revive()

    def announce(self, message: str) -> None:
        self.stdout.write(message)
        self.stdout.flush()

    def claim_home(self) -> None:
        lock = self.started.enter_context((settings.HOME / "serve.lock").open("w"))
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal(
                f"Perito is already running with the data in {settings.HOME}. Stop it, or set another PERITO_HOME."
            ) from None

    def start(self, *arguments: str) -> Child:
        child = Child(*arguments)
        self.started.callback(child.stop)
        return child

    def wait_until_listening(self, web: Child, host: str, port: int) -> None:
        while web.process.poll() is None:
            with suppress(OSError), socket.create_connection((host, port), timeout=1):
                return
            time.sleep(0.05)
        raise Refusal("The web server did not start. Its message is above.")
