"""What a worker does for SIEM export."""

import asyncio

from afterword.core.redaction import RedactionUnavailableError
from afterword.notifiers.notice import DeliveryError
from afterword.server.siem import sending, transports
from afterword.server.siem.models import Destination, Pending
from afterword.server.siem.wording import event_of
from afterword.server.worker import jobs
from afterword.server.worker.database import in_database
from afterword.server.worker.jobs import Ticket


@jobs.handles(sending.SEND)
async def send_batch(ticket: Ticket) -> None:
    if not (batch := await in_database(sending.begin, ticket)):
        return
    events = (event_of(row, batch.sources) for row in batch.rows)  # Redacted in the sending thread.
    try:
        await asyncio.to_thread(transports.send, batch.destination, events)
    except DeliveryError as error:
        await in_database(sending.finish, ticket, batch, error)
    except RedactionUnavailableError as error:
        await in_database(sending.finish, ticket, batch, DeliveryError(str(error)))
    else:
        await in_database(sending.finish, ticket, batch, None)


@jobs.every("23 3 * * *")
def drop_events_of_removed_destinations() -> None:
    """On PostgreSQL, one can be written while its destination is being removed."""
    Pending.objects.exclude(destination__in=Destination.objects.all()).delete()
