"""Creates the database's tables, or migrates them to this release."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

from django.core.management import call_command
from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor

from afterword.core.errors import InputError
from afterword.server.grading.evaluations.rollups import recount

RELEASE = version("afterword")

_LOCK = int.from_bytes(b"afterwrd")


def pending() -> list[Migration]:
    """List the migrations still to be applied. Refuse a database from a newer release."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    known = {*loader.disk_migrations, *(key for m in loader.replacements.values() for key in m.replaces)}
    if unknown := sorted(loader.applied_migrations.keys() - known):
        raise InputError.at(
            f"This data is from a newer release than Afterword {RELEASE}",
            f"Install one that has the migration {'.'.join(unknown[0])}.",
        )
    return [migration for migration, _ in executor.migration_plan(loader.graph.leaf_nodes())]


def upgrade() -> None:
    if pending():
        call_command("migrate", verbosity=0, skip_checks=True)
    recount.catch_up()


def has_tables() -> bool:
    return bool(connection.introspection.table_names())


@contextmanager
def locked() -> Iterator[None]:
    """Keep other machines from migrating during the block. On SQLite the data folder's lock does that."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK])
    try:
        yield
    finally:
        connection.close()  # The lock ends with the session, as it does if the process dies.
