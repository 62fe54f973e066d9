"""The one way to delete entries of the audit log. It always leaves an entry that says what went."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import Max, Min, QuerySet

from afterword.server.platform.audit.log import record
from afterword.server.platform.audit.models import Entry, EntryKind
from afterword.server.platform.audit.wording import minute_in_utc


@transaction.atomic
def delete_entries(entries: QuerySet[Entry]) -> None:
    since, until = map(minute_in_utc, entries.aggregate(Min("at"), Max("at")).values())
    with _deletion_allowed():
        number, _ = entries.delete()
    action = "Deleted audit entries that were past their period"
    record(EntryKind.ERASED, action, entries=number, since=since, until=until)


@contextmanager
def _deletion_allowed() -> Iterator[None]:
    """Take the trigger away inside this transaction, so that no other connection ever finds it missing."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("ALTER TABLE audit_entry DISABLE TRIGGER audit_append_only")
            put_back = "ALTER TABLE audit_entry ENABLE TRIGGER audit_append_only"
        else:
            cursor.execute("SELECT sql FROM sqlite_master WHERE name = 'audit_no_delete'")
            (put_back,) = cursor.fetchone()
            cursor.execute("DROP TRIGGER audit_no_delete")
        yield
        cursor.execute(put_back)
