"""After rows have been erased, one durable job clears what SQLite's files still hold of them."""

from datetime import datetime
from pathlib import Path

from django.db import connection, transaction
from django.db.models import F
from django.dispatch import Signal
from django.utils import timezone

from afterword.server.worker import jobs
from afterword.server.worker.jobs import Ticket
from afterword.server.worker.models import Job

SCRUB = "scrub_files"
# A scrub reads the whole file, so a large one waits longer, and serves more erasures at once.
BYTES_A_SECOND_OF_WAITING = 10_000_000

# With `since`: no file holds anything of what was erased before then.
scrubbed = Signal()


def soon() -> bool:
    """Belongs in the transaction that erases. False on PostgreSQL, whose files are out of reach."""
    if connection.vendor != "sqlite":
        return False
    # The job's target counts the erasures, so that it can tell whether one came while it worked.
    if not Job.objects.filter(kind=SCRUB).update(target=F("target") + 1):
        jobs.schedule(SCRUB, [0], urgency=jobs.Urgency.BACKFILL, delay=_delay())
    return True


def is_pending() -> bool:
    return Job.objects.filter(kind=SCRUB).exists()


def database_file() -> Path:
    return Path(connection.settings_dict["NAME"])


@transaction.atomic
def begin(ticket: Ticket) -> tuple[datetime, int] | None:
    job = Job.objects.filter(pk=ticket.job).first()
    # One that was moved to PostgreSQL with the data has nothing to do there.
    if job and connection.vendor == "sqlite":
        return timezone.now(), job.target
    finish(ticket, timezone.now(), ticket.target)
    return None


@transaction.atomic
def finish(ticket: Ticket, began: datetime, erasures: int) -> None:
    is_behind = Job.objects.filter(pk=ticket.job, target__gt=erasures).exists()
    if jobs.postpone(ticket, _delay()) if is_behind else jobs.finish(ticket):
        scrubbed.send(None, since=began)


def _delay() -> int:
    return database_file().stat().st_size // BYTES_A_SECOND_OF_WAITING
