"""Brings the database up to this release."""

import sys

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from expertise.locks import locked
from perito.backup import keep_a_copy, refuse_newer
from perito.celery import create_queue


def upgrade() -> None:
    with locked("schema"):
        executor = MigrationExecutor(connection)
        applied = set(executor.loader.applied_migrations)
        refuse_newer(applied, "This database")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if any(app == "judging" for app, _ in applied):
                print(f"Upgrading the database. The data as it was is in {keep_a_copy('upgrade')}.", file=sys.stderr)
            call_command("migrate", verbosity=0, skip_checks=True)
        create_queue()
