"""Makes a backup, and opens one for a restore."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings as django_config
from django.contrib.sessions.models import Session
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from afterword.core.errors import InputError
from afterword.server import folder
from afterword.server.admin.operations import (
    archive,
    databases,
    schema,
    secret,
    table_copy,
)
from afterword.server.admin.operations.workspace import workspace
from afterword.server.ingest.conversations import scrub
from afterword.server.ingest.conversations.models import Conversation
from afterword.server.platform.audit.log import record, terminal
from afterword.server.platform.audit.models import EntryKind
from afterword.server.platform.web.environment import environment

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Backup:
    manifest: archive.Manifest
    database: databases.Config  # Migrated to this release.
    conversations: int


def make(path: Path, leave_secret_out: bool = False) -> bool:
    """Write a backup, and return whether it holds the secret. Nothing is migrated."""
    if path.exists() and not (path.is_file() and (not path.stat().st_size or archive.is_backup(path))):
        raise InputError.at(str(path), "exists, and is not a backup. Choose another name.")
    is_current = not schema.pending()
    # Leave out a secret that comes from the environment: the operator keeps it apart from the data.
    kept = folder.secret(environment())
    key = kept if secret.fits() and not (leave_secret_out or environment().secret_key) else None
    manifest = archive.Manifest(release=schema.RELEASE, made_at=timezone.now())
    with workspace(path.parent) as work:
        take_snapshot(work / archive.DATABASE)
        with databases.as_default(databases.scratch(work / archive.DATABASE)):
            _drop_sessions_and_erased_text()
            _check_integrity()
        archive.write(work / "backup", manifest, work / archive.DATABASE, key)
        folder.replace_durably(work / "backup", path)
    if is_current:
        try:
            record(EntryKind.EXPORTED, "Made a backup", by=terminal(), contents="The whole database")
        except DatabaseError:  # A database that can no longer be written to must still be backed up.
            logger.exception("The backup is whole, but the audit log could not record it")
    return bool(key)


@contextmanager
def opened(path: Path) -> Iterator[Backup]:
    """Unpack, verify and migrate a backup.

    This process switches to the backup's secret, unless AFTERWORD_SECRET_KEY is set.
    """
    environment().home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with workspace(environment().home) as work:
        database = databases.scratch(work / archive.DATABASE)
        try:
            manifest, key = archive.read(path, work / archive.DATABASE)
            if key and not environment().secret_key:
                django_config.SECRET_KEY = key
            with databases.as_default(database):
                _refuse_if_damaged()
                schema.upgrade()
                conversations = Conversation.objects.count()
        except InputError as error:
            raise error.within(str(path)) from None
        yield Backup(manifest, database, conversations)


def _drop_sessions_and_erased_text() -> None:
    Session.objects.all().delete()  # Anyone who reads the backup could log in with a session's key.
    if scrub.is_pending():  # The search index still holds erased words.
        table_copy.rebuild_search_indexes(connection)
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")


def _refuse_if_damaged() -> None:
    """Report damage as a fault of the backup file, and not of the installation's database."""
    try:
        _check_integrity()
    except DatabaseError as error:
        raise InputError.at("", f"The database in this backup cannot be read: {error}.") from None


def _check_integrity() -> None:
    if damage := databases.damage():
        raise DatabaseError(f"the copy is damaged ({damage})")
    if not schema.has_tables():
        raise DatabaseError("the copy has no tables")


def take_snapshot(path: Path) -> None:
    """Write the snapshot without blocking writers. It has the database's schema, even if that is old."""
    if connection.vendor == "postgresql":
        _from_postgresql(path)
    else:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(path)])


def _from_postgresql(path: Path) -> None:
    missing = schema.pending()
    with databases.as_default(databases.scratch(path)):
        tables = table_copy.tables_of(_make_tables(missing))
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        # Lock before the first query takes the snapshot: a restore's TRUNCATE ignores isolation levels.
        names = ", ".join(connection.ops.quote_name(table._meta.db_table) for table in tables)
        cursor.execute(f"LOCK TABLE {names} IN ACCESS SHARE MODE")
        with databases.beside(databases.scratch(path)) as file, table_copy.emptied(tables, file):
            table_copy.copy(tables, connections[DEFAULT_DB_ALIAS], file)


def _make_tables(without: list[Migration]) -> Apps:
    """Apply all migrations except those in `without`, and return the models of that schema."""
    if not without:
        schema.upgrade()
        return apps
    plan = [(migration, False) for migration in schema.pending() if migration not in without]
    return MigrationExecutor(connection).migrate(None, plan).apps
