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
    times = entries.aggregate(since=Min("at"), until=Max("at"))
    with _deletion_allowed():
        number, _ = entries.delete()
    period = {name: minute_in_utc(moment) for name, moment in times.items()}
    record(EntryKind.ERASED, "Deleted audit entries that were past their period", entries=number, **period)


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
