"""Replaces the installation's rows with a backup's, in one transaction, while workers keep running.

Erasures, revoked access and audit entries since the backup are carried over, so a restore undoes none.
"""

import uuid
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial

from django.apps import apps
from django.conf import settings as django_config
from django.db import DEFAULT_DB_ALIAS, connections, transaction

from afterword.core.errors import InputError
from afterword.server import folder
from afterword.server.admin.operations import databases, schema, secret, table_copy, workers
from afterword.server.admin.operations.backups import Backup
from afterword.server.admin.operations.models import Installation
from afterword.server.governance.retention import records
from afterword.server.ingest.conversations import scrub
from afterword.server.ingest.traces.models import Tombstone
from afterword.server.platform.accounts.models import ApiKey, Link, User
from afterword.server.platform.audit.log import record, terminal
from afterword.server.platform.audit.models import Entry, EntryKind
from afterword.server.platform.sso.admission import remember_removed
from afterword.server.platform.tasks import background
from afterword.server.platform.tasks.models import OutboxEntry, Worker
from afterword.server.platform.web.environment import environment
from afterword.server.setup.usage.models import Reservation


def restore(backup: Backup) -> None:
    with databases.as_default(backup.database):
        theirs, is_their_secret = _origin(), secret.fits()
    key = str(django_config.SECRET_KEY)
    with folder.lock(environment()), schema.locked():
        ours = _origin()
        if theirs != ours and workers.alive():
            raise InputError.at(
                "",
                "This backup was made from another database, or under another secret, and running "
                "servers would confuse the two. Stop every server and worker, and try again.",
            )
        if schema.pending() and workers.alive():
            raise InputError.at("", "Servers of an older release are running. Stop them all, and try again.")
        schema.upgrade()
        identity = ours[0] if ours and theirs == ours else None
        is_new_secret = is_their_secret and folder.secret(environment()) != key
        # Carry over twice: the bulk while writers keep going, and the rest once they are locked out.
        catch_up = partial(carry_over, backup.database, {key, folder.secret(environment()) or key})
        catch_up()
        with folder.changing_secret(environment(), key) if is_new_secret else nullcontext():
            load(backup.database, "Restored a backup", identity, when_locked=catch_up)


def load(
    snapshot: databases.Config,
    action: str,
    identity: uuid.UUID | None = None,
    when_locked: Callable[[], None] = lambda: None,
) -> dict[str, int]:
    """Replace all rows with the snapshot's, and return the number in each table.

    `action` goes into the audit log. `when_locked` is passed to `table_copy.emptied`.
    """
    target = connections[DEFAULT_DB_ALIAS]
    # These two describe running processes, so the installation keeps its own.
    tables = [table for table in table_copy.tables_of(apps) if table not in (Worker, Reservation)]
    with databases.beside(snapshot) as source, table_copy.emptied(tables, target, when_locked):
        counts = table_copy.copy(tables, source, target)
        _refill_queues()
        scrub.soon()  # Clear the replaced rows from the file, as after an erasure.
        Installation.objects.update(identity=identity or uuid.uuid4())
        record(EntryKind.CHANGED, action, by=terminal())
    return counts


def _origin() -> tuple[uuid.UUID, str] | None:
    """Return the identity and the secret's check value of the default database, if it has them."""
    return (
        Installation.objects.values_list("identity", "secret_check").first()
        if secret.stored_check()
        else None
    )


def _refill_queues() -> None:
    """Enqueue all unfinished work, and keep the snapshot's outbox entries of tasks that have no refill.

    Those entries get new ids. A running worker may have relayed them since the backup was made, and DBOS
    ignores a workflow id that it has seen.
    """
    kept = list(OutboxEntry.objects.exclude(task__in=background.refills).order_by("pk"))
    OutboxEntry.objects.all().delete()
    for entry in kept:
        entry.pk, entry.workflow_id = None, uuid.uuid4()
    OutboxEntry.objects.bulk_create(kept)
    background.refill_queues()


_BATCH_SIZE = 1_000


def carry_over(backup: databases.Config, secrets: Iterable[str]) -> None:
    """Apply the installation's later changes to the backup. A second call adds those made since the first."""
    erasures, tombstones = records.all_records(), list(Tombstone.objects.all())
    with databases.as_default(backup):
        records.apply(erasures, secrets)
        Tombstone.objects.bulk_create(tombstones, batch_size=_BATCH_SIZE, ignore_conflicts=True)
        last, theirs = Entry.objects.order_by("pk").last(), _origin()
    # People, keys and audit entries are matched by id, so do this only for a backup of this installation.
    # Its last entry shows that, unless the backup is so old that the entry has expired here.
    # With no later entry either, this is an older copy of the installation, and has nothing to carry over.
    ours = last and Entry.objects.filter(pk__gte=last.pk).order_by("pk").first()
    if last and ours and (ours.at == last.at if ours.pk == last.pk else theirs == _origin()):
        _keep_access_withdrawn(backup)
        _keep_audit_entries(backup, after=last.pk)


def _keep_access_withdrawn(backup: databases.Config) -> None:
    """Delete revoked keys, removed people and used links, and copy people's current roles and passwords."""
    remaining = {
        model: list(model._base_manager.values_list("pk", flat=True)) for model in (ApiKey, Link, User)
    }
    people = list(User.objects.all())
    with databases.as_default(backup), transaction.atomic():
        remember_removed(User.objects.exclude(pk__in=remaining[User]))
        for model, pks in remaining.items():
            model._base_manager.exclude(pk__in=pks).delete()
        User.objects.bulk_update(people, ["role", "password"], batch_size=_BATCH_SIZE)


def _keep_audit_entries(backup: databases.Config, after: int) -> None:
    later = Entry.objects.filter(pk__gt=after).order_by("pk")
    while entries := list(later[:_BATCH_SIZE]):
        with databases.as_default(backup):
            Entry.objects.bulk_create(entries, ignore_conflicts=True)
        later = Entry.objects.filter(pk__gt=entries[-1].pk).order_by("pk")
